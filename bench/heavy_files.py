"""Memory, and other people's answers, while `serve` reads heavy files.

    python -m bench.heavy_files [workbook] [pdfs] [thread]

Settings are the defaults, with the scripted model and the fake Slack. The files are made here.
"""

import asyncio
import io
import itertools
import random
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import psutil

from bench.speed.scripted import ScriptedModel, burst, resident_bytes, served, spread
from tests.fakes.slack import FakeSlack
from tests.processes import until

ROWS, PAGES, THREAD_FILES = 200_000, 1_000, 40
USUAL_ROUNDS, EMBEDDING_SECONDS = 5, 20
_WORDS = ("hinge", "bracket", "valve", "gasket", "spring", "washer", "bolt", "clamp", "lever")
_XMLNS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_STRINGS_LINK = (
    '<Relationship Id="strings" Target="sharedStrings.xml" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"/>'
)
_numbers = itertools.count()


def workbook():
    """About 12 MB, with shared strings as Excel writes them, and two columns of unique text."""
    draw, strings = random.Random(1), {}

    def row(number, values):
        cells = (
            f'<c r="{column}{number}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
            if isinstance(value, str)
            else f'<c r="{column}{number}"><v>{value}</v></c>'
            for column, value in zip("ABCDEFGHIJ", values, strict=True)
        )
        return f'<row r="{number}">{"".join(cells)}</row>'

    def order(number):
        words = [draw.choice(_WORDS), draw.choice(("north", "south", "east", "west")), "shipped"]
        figures = [draw.randrange(most) for most in (10**4, 10**7, 10**5, 10**4, 10**5)]
        return row(number, [f"A-{number}", f"Customer {draw.randrange(10**6)}", *words, *figures])

    names = "Order Customer Part Region Status Count Price Weight Discount Postcode"
    rows = row(1, names.split()) + "".join(map(order, range(2, ROWS + 2)))
    cells = f"<sheetData>{rows}</sheetData>"
    texts = "".join(f"<si><t>{text}</t></si>" for text in strings)
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet {_XMLNS}>{cells}</worksheet>",
        "xl/sharedStrings.xml": f"<sst {_XMLNS}>{texts}</sst>",
    }
    # openpyxl takes a minute for these cells, so it writes only the parts around them.
    openpyxl.Workbook().save(empty := io.BytesIO())
    with ZipFile(empty) as frame:
        parts = {name: frame.read(name).decode() for name in frame.namelist()} | parts
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace("</Relationships>", f"{_STRINGS_LINK}</Relationships>")
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _sentence(draw):
    return f"The {' and the '.join(draw.sample(_WORDS, 4))} fit order {draw.randrange(10**6)}."


def pdf(seed):
    draw = random.Random(seed)
    pages = " ".join(f"{4 + 2 * page} 0 R" for page in range(PAGES))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {PAGES}/Kids[{pages}]/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    fonts = "<</Font<</F 3 0 R>>>>"
    for page in range(PAGES):
        text = "BT/F 10 Tf 14 TL 50 750 Td" + "".join(f"({_sentence(draw)})'" for _ in range(45))
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources{fonts}/Contents {5 + 2 * page} 0 R>>",
            f"<</Length {len(text) + 3}>>stream\n{text} ET\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


class Trial:
    """One worker, its peak memory with all its children, and another person who keeps asking."""

    def __init__(self, worker, slack, folder):
        self.worker, self.slack, self.folder = worker, slack, folder
        self.peak = 0

    async def watch_memory(self):
        while True:
            self.peak = max(self.peak, resident_bytes(self.worker))
            await asyncio.sleep(0.02)

    async def answer_seconds(self):
        [seconds] = await burst(self.worker, [f"Why does valley {next(_numbers)} change?"])
        return seconds

    async def attach(self, files, *, after=None):
        """The question, once it has been answered from its files."""
        uploads = [self.slack.upload(name, data, mimetype="") for name, data in files.items()]
        thread = {"thread_ts": after.thread_ts or after.ts} if after else {}
        earlier = len(self.slack.answers(after)) if after else 0
        question = await self.slack.mention("Which order has a hinge?", files=uploads, **thread)
        await until(lambda: len(self.slack.answers(question)) > earlier + 1, timeout=300)
        assert "was not read" not in (shown := self.slack.answers(question)[earlier].shown), shown
        return question

    async def measure(self, title, work):
        usual = statistics.median([await self.answer_seconds() for _ in range(USUAL_ROUNDS)])
        began, ratios, working = time.perf_counter(), [], asyncio.ensure_future(work)
        while not working.done():
            ratios.append(await self.answer_seconds() / usual)
        await working
        print(f"{title}, over {time.perf_counter() - began:.0f} s")
        print(f"  Peak memory, all processes together   {self.peak / 1e6:.0f} MB")
        print(f"  Another's answer / its usual {usual:.2f} s   {spread(ratios)}", flush=True)


@asynccontextmanager
async def _trial():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "valleys.md").write_text(
            "# Valleys\n\nA valley changes as its river cuts deeper."
        )
        async with ScriptedModel() as model, FakeSlack() as slack:
            env = {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "", "DOCS_DIR": name}
            async with served(env | slack.env) as worker:
                await slack.connected()
                await until(lambda: "Refreshed" in worker.log)
                trial = Trial(worker, slack, folder)
                watching = asyncio.create_task(trial.watch_memory())
                yield trial
                watching.cancel()
                assert "keywords alone" not in worker.log, worker.log


async def with_the_workbook():
    data = workbook()
    async with _trial() as trial:

        async def attach_and_index():
            (trial.folder / "orders.xlsx").write_bytes(data)
            worker = psutil.Process(trial.worker.process.pid)
            await until(worker.children)  # so that both are read at once
            await trial.attach({"orders.xlsx": data})
            await until(
                lambda: trial.worker.log.count("Refreshed") > 1 or "skipped" in trial.worker.log,
                timeout=1200,
            )
            assert "skipped" not in trial.worker.log, trial.worker.log
            await asyncio.sleep(EMBEDDING_SECONDS)

        title = f"A workbook of {len(data) / 1e6:.1f} MB, attached and indexed"
        await trial.measure(title, attach_and_index())


async def with_two_pdfs():
    files = [{f"manual-{seed}.pdf": pdf(seed)} for seed in range(2)]
    async with _trial() as trial:

        async def attach_both():
            await asyncio.gather(*map(trial.attach, files))

        await trial.measure(f"Two PDFs of {PAGES:,} pages, attached", attach_both())


async def with_a_long_thread():
    draw = random.Random(1)
    texts = [" ".join(_sentence(draw) for _ in range(6000)).encode() for _ in range(THREAD_FILES)]
    async with _trial() as trial:

        async def attach_all():
            question = None
            for start in range(0, THREAD_FILES, 5):
                files = {f"part-{n}.txt": texts[n] for n in range(start, start + 5)}
                question = await trial.attach(files, after=question)

        await trial.measure(f"{THREAD_FILES} long files over one thread", attach_all())


PARTS = {"workbook": with_the_workbook, "pdfs": with_two_pdfs, "thread": with_a_long_thread}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        asyncio.run(PARTS[part]())
