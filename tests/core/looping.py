"""The loop, through the Python interface alone."""

from bot.config_file import ConfigFile
from core import Case, Found, Question, Run, Source, run_checks, run_loop

MODES = ConfigFile().modes


class PlainSteps:
    def __init__(self, model, found):
        self.complete, self.found, self.queries = model.complete, found, []

    async def search(self, query):
        self.queries.append(query)
        return self.found

    async def complete_each(self, requests):
        return [await self.complete(request) for request in requests]

    async def check(self, draft, names):
        return run_checks(draft, names)


def documents(*texts, covered=True):
    sources = tuple(Source(text=text, title=f"Page {n}") for n, text in enumerate(texts, 1))
    return Found(sources=sources, covered=covered, searched=True)


async def answer(model, text="What is it?", *, found=None, mode="answer", revisions=2, **fields):
    case = Case(question=Question(text=text, **fields), mode=MODES[mode], model=model.info)
    start = Run(id="run", topic=text, mode=mode, max_revisions=revisions)
    *_, run = [run async for run in run_loop(case, start, PlainSteps(model, found or Found()))]
    return run
