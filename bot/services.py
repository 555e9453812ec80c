"""The long-lived things that commands and the workflow share."""

import asyncio
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

from adapters.storage.conversations import Conversations
from adapters.storage.database import Database
from adapters.storage.desk import SqlDeskStore
from adapters.storage.outbox import OutboxStore
from adapters.storage.runs import RunStore
from bot.background import BackgroundModel
from bot.config_file import ConfigFile
from bot.knowledge import Knowledge
from bot.metrics import Metrics
from bot.settings import Settings
from bot.steps import DirectSteps
from core.assistant import Surface
from core.case import Case
from core.desk.limits import Limits
from core.knowledge.search import Reference
from core.model import ChatModel
from core.modes.mode import DEFAULT_MODE, REPLY_MODE
from core.question import Question

_FILES_AT_ONCE = 4


class Services:
    def __init__(
        self,
        settings: Settings,
        config: ConfigFile,
        *,
        database: Database,
        model: ChatModel,
        knowledge: Knowledge,
        reference: Reference | None = None,
    ) -> None:
        self.settings = settings
        self.modes = config.modes
        self.about = config.about
        self.sources = config.all_sources(settings)
        self.access = config.access(settings)
        self.limits = Limits(
            user_hourly=settings.user_hourly_limit,
            daily_tokens=settings.daily_token_budget,
            unfinished=settings.max_queued_runs,
        )
        self.database = database
        self.runs = RunStore(database)
        self.desk = SqlDeskStore(database)
        self.outbox = OutboxStore(database)
        self.conversations = Conversations(database)
        self.model = model
        self.knowledge = knowledge
        self.metrics = Metrics()
        self.surfaces: dict[str, Surface] = {}
        self.computing = ThreadPoolExecutor(2, thread_name_prefix="computing")
        self.files_in_memory = asyncio.Semaphore(_FILES_AT_ONCE)
        """So that a burst of attachments waits on the platform, and not in our memory."""
        self.reading = ThreadPoolExecutor(_FILES_AT_ONCE, thread_name_prefix="reading")
        """Its threads only wait for the readers of attachments, so no check waits behind them."""
        self.steps = DirectSteps(
            model=model,
            searcher=knowledge,
            checking=self.computing,
            calls=asyncio.Semaphore(settings.concurrent_runs),
            reference=reference,
        )
        self.background = None
        """The model for the desk's own judgements. A small one is not trusted with them."""
        knowledge.writer_judges = not (model.info.small or model.info.trial)
        if knowledge.writer_judges:
            self.background = BackgroundModel(
                self.steps, self.runs, self.limits, self.metrics, slots=settings.concurrent_runs
            )

    async def names(self, keys: Iterable[str]) -> Mapping[str, str]:
        """The display names of channels and people, by "platform:id", as far as they are known."""
        wanted = set(keys) - {""}
        found: dict[str, str] = {}
        for surface in self.surfaces.values() if wanted else ():
            found |= await surface.names(wanted)
        return found

    def case_for(self, question: Question) -> Case:
        reply_mode = self.modes[REPLY_MODE]
        return Case(
            question=question,
            mode=self.modes.get(question.mode or "", self.modes[DEFAULT_MODE]),
            model=self.model.info,
            about=self.about,
            reply_mode=reply_mode if reply_mode.for_customer else None,
            reference="ready" if self.steps.reference else "off",
        )

    def close(self) -> None:
        self.computing.shutdown(cancel_futures=True)
        self.reading.shutdown(wait=False, cancel_futures=True)
