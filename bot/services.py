"""The long-lived things that commands and the workflow share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from adapters.storage.conversations import Conversations
from adapters.storage.database import Database
from adapters.storage.runs import RunStore
from bot.config_file import ConfigFile
from bot.knowledge import Knowledge
from bot.metrics import Metrics
from bot.settings import Settings
from bot.steps import DirectSteps
from core.assistant import Surface
from core.desk.limits import Limits
from core.model import ChatModel


class Services:
    def __init__(
        self,
        settings: Settings,
        config: ConfigFile,
        *,
        database: Database,
        model: ChatModel,
        knowledge: Knowledge,
    ) -> None:
        self.settings = settings
        self.modes = config.modes
        self.access = config.access(settings)
        self.limits = Limits(
            user_hourly=settings.user_hourly_limit,
            daily_tokens=settings.daily_token_budget,
            unfinished=settings.max_queued_runs,
        )
        self.database = database
        self.runs = RunStore(database)
        self.conversations = Conversations(database)
        self.model = model
        self.knowledge = knowledge
        self.metrics = Metrics()
        self.surfaces: dict[str, Surface] = {}
        self.computing = ThreadPoolExecutor(2, thread_name_prefix="computing")
        self.steps = DirectSteps(
            model=model,
            searcher=knowledge,
            checking=self.computing,
            calls=asyncio.Semaphore(settings.concurrent_runs),
        )

    def close(self) -> None:
        self.computing.shutdown(cancel_futures=True)
