"""No review, a plain "check this" loop, and Redraft's, from the same first drafts.

    python -m bench.review DATA_FOLDER WORK_FOLDER

It uses the embedded model, and a DATA_DIR in which the AWS pages are indexed. WORK_FOLDER keeps
every search and reply, so the benchmark resumes where it stopped.
"""

import asyncio
import hashlib
import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bench.remembering import RememberingModel
from bench.review_cases import cases
from bot.config_file import ConfigFile
from bot.environment import read_settings
from bot.wiring import open_services
from core.case import Case
from core.knowledge.search import Found
from core.loop import run_loop
from core.model import Reply
from core.question import Question
from core.replies import read_review
from core.run import Run

PASSAGES = 3
DRAFT_TOKENS = 200
VERDICT = {
    "type": "object",
    "properties": {
        "decision": {"type": "string", "enum": ["pass", "revise"]},
        "feedback": {"type": "string", "maxLength": 200},
    },
    "required": ["decision", "feedback"],
    "additionalProperties": False,
}


class StoredSearch:
    def __init__(self, searcher, folder):
        self._searcher, self._folder = searcher, folder

    async def search(self, query):
        file = self._folder / f"{hashlib.sha256(query.model_dump_json().encode()).hexdigest()}.json"
        if not file.exists():
            found = await self._searcher.search(query.but(limit=PASSAGES))
            file.write_text(found.model_dump_json())
        return Found.model_validate_json(file.read_text())


class Listening:
    """Keeps the request that the first draft came from."""

    def __init__(self, model):
        self._model, self.written = model, None

    async def complete(self, request, on_text=None):
        self.written = request if request.role == "writer" else self.written
        return await self._model.complete(request)


async def plain_loop(model, written, question, draft):
    """The textbook loop. It sees the same sources, and rewrites the whole draft."""
    system, asked = written.messages
    evidence = asked.text.partition("You are the writer.")[0]

    async def ask(role, task, **options):
        text = f"{evidence}You are the {role}.\n\nQuestion: {question}\n\nDraft: {draft}\n\n{task}"
        request = written.but(role=role, messages=(system, asked.but(text=text)), **options)
        reply = await model.complete(request)
        return reply if isinstance(reply, Reply) else Reply(text="")

    for _ in range(2):
        task = (
            "Check this draft for errors of fact, logic and arithmetic. Reply with JSON only: "
            '{"decision": "pass" or "revise", "feedback": "one or two sentences"}.'
        )
        review = read_review(await ask("reviewer", task, json_schema=VERDICT))
        if not review or review.decision == "pass":
            break
        task = f"Feedback: {review.feedback}\n\nRewrite the draft. Reply with the new text only."
        draft = (await ask("reviser", task)).text.strip() or draft
    return draft


async def _answered(case, steps):
    start = Run(id="", topic=case.question.text, mode=case.mode.name)
    return [snapshot async for snapshot in run_loop(case, start, steps)][-1]


async def measure(data, work):
    (work / "searches").mkdir(parents=True, exist_ok=True)
    async with open_services(read_settings(), ConfigFile()) as services:
        model = RememberingModel(services.model, work / "replies.jsonl")
        searcher = StoredSearch(services.knowledge, work / "searches")
        answer = services.modes["answer"]
        short = f"{answer.writer} Use at most three sentences."
        mode = answer.but(writer=short, max_tokens=DRAFT_TOKENS)
        for item in cases(data):
            listening = Listening(model)
            steps = replace(services.steps, model=listening, searcher=searcher)
            readable = None if item.group == "AWS" else ()
            question = Question(text=item.question, collections=readable)
            case = Case(question=question, mode=mode, model=model.info)
            run = await _answered(case, steps)
            first = run.events[0].draft
            plain = first and await plain_loop(model, listening.written, item.question, first)
            answers = {"none": first, "plain": plain, "ours": run.answer}
            right = {arm: item.is_right(text) for arm, text in answers.items()}
            yield {"group": item.group, "right": right, "answers": answers, "run": run.model_dump()}


async def main(data, work):
    work.mkdir(parents=True, exist_ok=True)
    results = []
    async for result in measure(data, work):
        results.append(result)
        (work / "results.json").write_text(json.dumps(results, indent=1))
        print(len(results), result["run"]["outcome"], result["right"], file=sys.stderr)
    for group in ("AWS", "sums and dates", ""):
        within = [result["right"] for result in results if group in result["group"]]
        for arm in ("none", "plain", "ours"):
            moves = Counter((right["none"], right[arm]) for right in within)
            print(
                f"{group or 'all':15}{arm:6}right {sum(r[arm] for r in within)} of {len(within)}, "
                f"fixed {moves[False, True]}, broken {moves[True, False]}"
            )
    print("Redraft's outcomes:", dict(Counter(result["run"]["outcome"] for result in results)))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2])))
