"""A chat model that says what a test tells it to."""

import json
import re

from core.model import ModelInfo, Reply, Usage

PASS = '{"decision": "pass", "feedback": "Accurate and complete."}'
SILENT = "The sources don't say."


def receipts(*entries, decision="pass", feedback="", **numbered):
    """A review with one entry for each sentence, or only for those named like `s2`."""
    sentences = dict(enumerate(entries, 1)) | {name[1:]: e for name, e in numbered.items()}
    return json.dumps({"sentences": sentences, "decision": decision, "feedback": feedback})


def wants(**keys):
    """A writer's request."""
    return json.dumps(keys)


def noting(draft, **keys):
    """A draft with the writer's last line."""
    return f"{draft}\n{json.dumps(keys)}"


def backing(*needles):
    """A reviewer that backs each sentence by the source sentence that holds these words."""

    async def review(request):
        sources = request.messages[-1].text.partition("You are the reviewer")[0]
        marked = dict(re.findall(r"\[(\d+\.\d+)\] ([^\[]*)", sources))
        found = (n and [next(mark for mark in marked if n in marked[mark])] for n in needles)
        return receipts(*(marks or "none" for marks in found), feedback="Sound.")

    return review


def matching(*groups):
    """A judge to whom texts are the same if each holds some words of one group."""

    async def judge(request):
        given, _, listed = request.messages[-1].text.partition("\n\n1. ")
        own = [group for group in groups if any(words in given for words in group)]
        numbered = re.findall(r"^(\d+)\. (.*)", f"1. {listed}", re.MULTILINE)
        same = [int(n) for n, text in numbered if any(w in text for group in own for w in group)]
        return json.dumps({"same": same})

    return judge


def problem(words, *by):
    return {"problem": words, "by": by}


class ScriptedModel:
    """Each role's items are strings, replies, failures or async functions. The last repeats.

    A request to give one figure again is answered from `figures`, and one to compare questions
    from `matches`, not from `reviewer`.
    """

    def __init__(
        self,
        *,
        writer=("An answer.",),
        reviewer=(PASS,),
        reviser=("A better answer.",),
        figures=("{}",),
        matches=('{"same": []}',),
        context_window=16384,
        trial=False,
        small=False,
    ):
        scripts = {"writer": writer, "reviewer": reviewer, "reviser": reviser, "figures": figures}
        scripts["matches"] = matches
        self._scripts = {name: list(items) for name, items in scripts.items()}
        self.requests = []
        self.info = ModelInfo(
            provider="scripted",
            models={role: f"scripted-{role}" for role in ("writer", "reviewer", "reviser")},
            context_window=context_window,
            trial=trial,
            small=small,
        )

    async def complete(self, request, on_text=None):
        self.requests.append(request)
        script = self._scripts[_kind(request)]
        item = script.pop(0) if len(script) > 1 else script[0]
        if callable(item):
            item = await item(request)
        if isinstance(item, str):
            usage = Usage(input_tokens=70, output_tokens=30, calls=1)
            item = Reply(text=item, model=self.info.models[request.role], usage=usage)
        if on_text and isinstance(item, Reply):
            on_text(item.text[: len(item.text) // 2])
        return item

    def prompts(self, kind):
        return [r.messages[-1].text for r in self.requests if _kind(r) == kind]

    async def close(self):
        pass


def _kind(request):
    keys = (request.json_schema or {}).get("properties", {})
    return "figures" if "measures" in keys else "matches" if "same" in keys else request.role
