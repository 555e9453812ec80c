"""A support team's questions over a real help centre, through the Slack adapter.

    python -m bench.help_centre DATA_FOLDER WORK_FOLDER [--endpoint]

See bench/exchange.py for the model. WORK_FOLDER/threads.md gets all that was posted, to be read.
"""

import asyncio
import gzip
import json
import shutil
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from adapters.slack.config import SlackConfig
from adapters.slack.place import message_origin
from adapters.slack.platform import SlackPlatform
from adapters.sources.folder import FolderSource
from adapters.storage.library import Library
from bench.exchange import UnansweredError, arguments, judged, model_for
from bench.indexed import indexed
from bench.search_sets import lines
from bot.settings import Settings
from bot.wiring import embedder
from core.model import Failure
from tests.adapters.slack.conftest import over_socket
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_workspace import APP_TOKEN, BOT_TOKEN
from tests.harness import assistant_for

RIGHT_AT_LEAST = 20
HELP = "C0HELP"
CONFIG = f"""
about = "We are the support team of Plausible Analytics, a privacy-friendly web analytics service."

[channels."slack:{HELP}"]
help_channel = true
"""
_JUDGE = """A support agent wrote to an assistant in Slack, which answers from a help centre.

<thread>
{thread}
</thread>

The right result for the last message: {right}

Did the thread end that way, with nothing false? A reply for a customer must also be fit to send \
as it is. Reply with JSON only: {{"right": true or false, "reason": "briefly"}}."""


class Patient:
    """A request that must wait fails its run, which the workflow can take."""

    def __init__(self, model):
        self._model, self.info, self.has_waited = model, model.info, False

    async def complete(self, request, on_text=None):
        with suppress(UnansweredError):
            if not self.has_waited:
                return await self._model.complete(request)
        self.has_waited = True
        return Failure(kind="refused", reason="Waiting for a reply.")


def unpacked(data: Path, folder: Path) -> Path:
    with gzip.open(data / "help-centre" / "pages.jsonl.gz", "rt", encoding="utf-8") as pages:
        for page in map(json.loads, pages):
            (folder / page["id"]).parent.mkdir(parents=True, exist_ok=True)
            (folder / page["id"]).write_text(page["text"], "utf-8")
    return folder


async def converse(item, slack, assistant):
    """The runs of one thread, and its messages as people see them."""
    first, *later = item["turns"]
    is_overheard = item["expect"] == "none"
    asked = [await (slack.say(first, channel=HELP) if is_overheard else slack.mention(first))]
    await assistant.settled()
    for text in later:
        asked.append(await slack.reply(asked[0], text))
        await assistant.settled()
    origins = (message_origin(m.channel, m.ts, user=m.user, parent=None) for m in asked)
    runs = [await assistant.run(await assistant.services.runs.id_for(o)) for o in origins]
    messages = dict.fromkeys(m.ts for m in [asked[0], *slack.under(asked[0].channel, asked[0].ts)])
    by_ts = {m.ts: m for m in [*asked, *slack.answers(asked[0])]}
    return runs, "\n\n".join(
        f"{'Agent' if by_ts[ts] in asked else 'Assistant'}: {by_ts[ts].shown}" for ts in messages
    )


async def is_right(item, run, thread, model):
    if item["expect"] == "none":
        return "Assistant:" not in thread and not run.is_miss
    verdict = await judged(model, _JUDGE.format(thread=thread, right=item["right"]))
    return verdict.get("right") is True


async def measure(items, folder, model):
    patient = Patient(model)
    with closing(embedder(Settings.read({}))) as vectors:
        await vectors.prepare()
        async with (
            FakeSlack(minute=0) as slack,
            assistant_for(
                folder,
                patient,
                toml=CONFIG,
                searcher=lambda db: Library(db, vectors),
                env={"USER_HOURLY_LIMIT": "0"},
            ) as assistant,
        ):
            slack.add_channel(HELP)
            config = SlackConfig(BOT_TOKEN, APP_TOKEN, None, slack.api_url, edits_per_minute=60_000)
            platform = SlackPlatform(config, assistant, workers=lambda: 1)
            assistant.attach("slack", platform.surface)
            async with over_socket(slack, platform):
                for item in items:
                    patient.has_waited = False
                    runs, thread = await converse(item, slack, assistant)
                    with suppress(UnansweredError):
                        if not patient.has_waited:
                            yield item, runs, thread, await is_right(item, runs[-1], thread, model)
            await platform.close()


async def main(data: Path, work: Path, *, endpoint: bool) -> bool:
    items = lines(data / "help-centre" / "questions.jsonl")
    source = FolderSource(unpacked(data, work / "pages"), base_url="https://docs.example/")
    async with indexed(work, {"default": source}):
        pass
    async with model_for(work, endpoint=endpoint) as model:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(work / "index" / "redraft.db", folder)
            results = [result async for result in measure(items, Path(folder), model)]
    threads = (f"# {'Right' if ok else 'Wrong'}: {i['right']}\n\n{t}\n" for i, _, t, ok in results)
    (work / "threads.md").write_text("\n".join(threads), "utf-8")
    if len(results) < len(items):
        return False

    for item, runs, _, ok in results:
        usage = runs[-1].usage
        print(
            f"{'right' if ok else 'WRONG':6}{runs[-1].outcome:11}{usage.calls} calls "
            f"{usage.tokens:7,} tokens  {item['turns'][-1][:50]!r}"
        )
    right = sum(ok for *_, ok in results)
    answerable = [runs[-1] for item, runs, *_ in results if item["expect"] in ("answer", "partial")]
    declined = sum(run.outcome == "declined" and not run.clarifying for run in answerable)
    print(f"Right: {right} of {len(items)}. Declined: {declined} of {len(answerable)} answerable.")
    return right >= RIGHT_AT_LEAST and not declined


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(**vars(arguments(__doc__).parse_args()))) else 1)
