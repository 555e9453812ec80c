import asyncio
from contextlib import AsyncExitStack

import aiohttp
import pytest

from adapters.mcp.route import mcp_handler
from adapters.web.app import create_app, listening
from adapters.web.config import WebConfig
from bot.sample import SampleHandbook
from core.assistant import Accepted
from core.knowledge.search import Found
from core.model import ModelInfo
from core.modes.mode import Mode
from tests.adapters.web.desk.staged import StagedDesk
from tests.adapters.web.example_run import CORRECTED, REFUNDS, STARTED, VERDICT

MODEL = ModelInfo(
    provider="openai",
    endpoint="https://models.example.com/v1",
    models={"writer": "writer-1", "reviewer": "reviewer-1", "reviser": "writer-1"},
    context_window=8000,
)


class StagedAssistant:
    """An `Assistant` whose one run a test moves on, snapshot by snapshot, with `show`."""

    modes = {
        name: Mode(name=name, description=description, writer="Write.", reviewer="Review.")
        for name, description in {
            "explain": "For a beginner, with an analogy and a tiny example",
            "answer": "A factual answer, from your documents where they cover it",
            "reply": "A reply to a customer, ready to paste",
            "story": "A very short story",
        }.items()
    }

    def __init__(self):
        self.current = CORRECTED
        self.others = {}
        self.admission = Accepted(run_id="r1")
        self.verdict = VERDICT
        self.desk = StagedDesk()
        self.received = []
        self.watched = asyncio.Event()
        self._changed = asyncio.Event()

    def show(self, run):
        self.current = run
        self._changed.set()
        self._changed = asyncio.Event()

    async def ask(self, question):
        self.received.append(question)
        return self.admission

    async def retry(self, run_id, *, by):
        self.show(STARTED)
        return self.admission

    async def cancel(self, run_id, *, by):
        self.show(self.current.but(outcome="cancelled", reason="Stopped by the asker."))

    async def run(self, run_id):
        return self.current if run_id == self.current.id else self.others.get(run_id)

    async def watch(self, run_id, *, words=False):
        self.watched.set()
        while True:
            run, changed = self.current, self._changed
            yield run
            if run.outcome:
                return
            await changed.wait()

    async def search(self, query):
        self.received.append(query)
        return Found(sources=(REFUNDS,), covered=True, searched=True)

    async def check(self, request):
        self.received.append(request)
        return self.verdict


class NoSample:
    """As for a team that has documents, and never loaded the sample."""

    async def is_loaded(self):
        return False

    is_needed = is_loaded


def sample_for(assistant):
    is_real = hasattr(assistant, "services")
    return SampleHandbook(assistant.services.knowledge.library) if is_real else NoSample()


def app_for(assistant, config, **changes):
    async def ready():
        return True

    async def metrics():
        return b"redraft_runs_total 3\n"

    parts = {"model": MODEL, "ready": ready, "metrics": metrics, "slack_events": None}
    parts |= {"sample": sample_for(assistant), "model_status": lambda: ""}
    parts["mcp"] = mcp_handler(assistant, assistant.desk)
    return create_app(config, assistant, desk=assistant.desk, max_revisions=2, **parts | changes)


@pytest.fixture
def assistant():
    return StagedAssistant()


@pytest.fixture
async def serve(assistant):
    """Gives the URL of a server guarded as if bound to `host`. The socket is always on loopback."""
    async with AsyncExitStack() as stack:

        async def start(*, host="127.0.0.1", token=None, assistant=assistant, **changes):
            app = app_for(assistant, WebConfig(host, 0, token), **changes)
            return await stack.enter_async_context(listening(app, WebConfig(port=0)))

        yield start


@pytest.fixture
async def connect(serve):
    async with AsyncExitStack() as stack:

        async def start(**options):
            jar = aiohttp.CookieJar(unsafe=True)
            session = aiohttp.ClientSession(await serve(**options), cookie_jar=jar)
            return await stack.enter_async_context(session)

        yield start


@pytest.fixture
async def client(connect):
    return await connect()
