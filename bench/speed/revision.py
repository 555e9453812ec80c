"""From a draft with one unsupported sentence to the final answer, with the embedded model."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from bench.aws import questions
from bench.review import VERDICT, StoredSearch
from bench.speed import textbook
from bench.speed.scripted import spread
from bot.config_file import ConfigFile
from bot.environment import read_settings
from bot.wiring import open_services
from core import Case, Query, Question, Reply, Request, Run, run_loop
from core.model import Message
from core.text.sentences import sentences

DRAFT_WORDS = 150
ERRORS = (
    "Every change is billed at a flat fee of $25",
    "Every purchase includes a free laptop shipped from Paris",
    "Customers must renew a paper licence every 90 days",
    "An inspector visits your office before anything is switched on",
    "Holders of a gold loyalty card are exempt on public holidays",
)


def _draft(sources, error):
    """The sources' own sentences, with the error in their middle."""
    own = [
        f"{sentence[:-1]} [{number}]."
        for number, source in enumerate(sources, 1)
        for sentence in (source.text[start:end] for start, end in sentences(source.text))
        if sentence.endswith(".") and sentence[0].isupper() and len(sentence.split()) > 5
    ]
    kept = []
    for sentence in dict.fromkeys(own):
        if len(" ".join([error, *kept, sentence]).split()) <= DRAFT_WORDS + 5:
            kept.append(sentence)
    kept.insert(len(kept) // 2, f"{error} [1].")
    return " ".join(kept)


class _Clocked:
    """Gives the prepared draft once the model has read the writer's prompt, and counts on."""

    def __init__(self, model, draft):
        self._model, self._draft = model, draft
        self.began, self.tokens = 0, 0

    async def complete(self, request, on_text=None):
        if request.role == "writer":
            await self._model.complete(request.but(max_tokens=1))
            self.began = time.perf_counter()
            return Reply(text=self._draft)
        reply = await self._model.complete(request)
        self.tokens += reply.usage.output_tokens
        return reply

    async def call(self, role, brief, text):
        messages = (Message(speaker="system", text=brief), Message(speaker="user", text=text))
        schema = VERDICT if role == "reviewer" else None
        return (
            await self.complete(
                Request(role=role, messages=messages, max_tokens=600, json_schema=schema)
            )
        ).text

    def spent(self):
        return time.perf_counter() - self.began, self.tokens


async def _cases(data, searcher):
    """Each error goes to the next AWS question whose passages have the sentences for a draft."""
    asked = (item["question"] for item in questions(data))
    for error in ERRORS:
        draft = ""
        while len(draft.split()) < DRAFT_WORDS - 10:
            query = Query(text=next(asked), collections=None)
            sources = (await searcher.search(query)).sources
            draft = _draft(sources, error)
        yield query.text, sources, draft, error


async def revising(data, index):
    settings = read_settings().but(data_dir=index.parent)
    with tempfile.TemporaryDirectory() as folder:
        async with (
            open_services(settings, ConfigFile()) as services,
            AsyncSqliteSaver.from_conn_string(f"{folder}/textbook.db") as checkpointer,
        ):
            searcher = StoredSearch(services.knowledge, Path(folder))
            rows = [
                await _case(services, searcher, checkpointer, *case)
                async for case in _cases(data, searcher)
            ]
    print("From draft to final, embedded model, Redraft / textbook")
    print(f"  {'Time':30}{spread([ours[0] / theirs[0] for ours, theirs, _ in rows])}")
    print(f"  {'Output tokens':30}{spread([ours[1] / theirs[1] for ours, theirs, _ in rows])}")
    gone = [sum(row[2][arm] for row in rows) for arm in (0, 1)]
    totals = [[sum(row[arm][kind] for row in rows) for arm in (0, 1)] for kind in (0, 1)]
    print("  In all: {:.3f}× the time, {:.3f}× the tokens".format(*(a / b for a, b in totals)))
    print(f"  Errors gone, of {len(rows)}: Redraft {gone[0]}, textbook {gone[1]}")


async def _case(services, searcher, checkpointer, question, sources, draft, error):
    model = _Clocked(services.model, draft)
    case = Case(
        question=Question(text=question), mode=services.modes["answer"], model=services.model.info
    )
    steps = replace(services.steps, model=model, searcher=searcher)
    *_, run = [
        run async for run in run_loop(case, Run(id="", topic=question, mode="answer"), steps)
    ]
    ours = model.spent()

    model = _Clocked(services.model, draft)
    state = await textbook.run(
        textbook.graph(model.call, checkpointer),
        question=question,
        sources="\n\n".join(f"[{n}] {s.name}\n{s.text}" for n, s in enumerate(sources, 1)),
        known_error=f'No source says "{error}".',
    )
    theirs = model.spent()
    print(
        f"  {len(draft.split())} words, {run.outcome} after {run.revisions}: {ours[0]:.0f} s and "
        f"{ours[1]} tokens; textbook after {state['revisions']}: {theirs[0]:.0f} s and {theirs[1]}"
    )
    mark = " ".join(error.split()[-3:])
    return ours, theirs, (mark not in run.answer, mark not in state["draft"])
