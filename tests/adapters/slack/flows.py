"""What the flow tests share."""

import asyncio
import json

import pytest

from adapters.sources.folder import FolderSource
from adapters.storage.library import Library
from core.model import Failure

over_both = pytest.mark.parametrize("transport", ["socket", "http"])

DOWN = Failure(kind="unavailable", reason="The model could not be reached.")
REFUNDS = "Annual plans can be refunded within 30 days of purchase."
BONUS = "The retention bonus is 4,321 euros."
_DOCUMENTS = {
    "default": ("billing.md", f"# Billing handbook\n\n## Refunds\n\n{REFUNDS}\n"),
    "hr": ("pay.md", f"# Compensation\n\n## Retention bonus\n\n{BONUS}\n"),
}


def objection(quote, problem, evidence=""):
    finding = {"quote": quote, "problem": problem, "evidence": evidence}
    return json.dumps({"decision": "revise", "feedback": problem, "findings": [finding]})


def sent_to(model):
    """Everything that any role was given."""
    return "\n".join(message.text for request in model.requests for message in request.messages)


class Held:
    """A scripted reply that waits for `release`."""

    def __init__(self, reply):
        self._reply = reply
        self.begun, self._released = asyncio.Event(), asyncio.Event()
        self.cancelled = False

    def release(self):
        self._released.set()

    async def __call__(self, request, **_):
        self.begun.set()
        try:
            await self._released.wait()
        except asyncio.CancelledError:
            self.cancelled = True
            raise
        return self._reply


class Documents:
    """The real index and search, over one page in `default` and one in `hr`."""

    def __init__(self, folder):
        self._folder = folder
        self.library = None

    def open(self, database):
        self.library = Library(database, None)
        return self.library

    async def index(self):
        for collection, (name, text) in _DOCUMENTS.items():
            (folder := self._folder / collection).mkdir()
            (folder / name).write_text(text)
            source = FolderSource(folder, base_url="https://docs.example/")
            await self.library.refresh(source, collection)
