import html
import json
import re
from pathlib import Path

import pytest

from adapters.chat.render import MIN_LIMIT
from adapters.discord.dialect import DISCORD
from adapters.slack.dialect import SLACK
from tests.adapters.chat.reading import keeps_letters, parts

EXAMPLES = Path(__file__).parents[4] / "shared" / "data" / "commonmark-examples.json"


def text_of(page):
    """What the specification says that a reader sees."""
    # A fence inside raw HTML is a fence to us, and its language is no text.
    return html.unescape(re.sub(r"<[^>]*>|(?m:^``` \w+$)", "", page))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dialect", "limit"),
    [(SLACK, 3_000), (DISCORD, 2_000), (SLACK, MIN_LIMIT), (DISCORD, MIN_LIMIT)],
    ids=["slack", "discord", "slack-split", "discord-split"],
)
def test_every_example_fits_and_loses_no_text(dialect, limit):
    if not EXAMPLES.exists():
        pytest.skip("The CommonMark examples are not beside the checkout.")
    examples = json.loads(EXAMPLES.read_text(encoding="utf-8"))
    assert len(examples) == 655
    faulty = []
    for example in examples:
        rendered = parts(example["markdown"], dialect, limit=limit)
        fits = all(part.strip() and dialect.measure(part) <= limit for part in rendered)
        if not (fits and keeps_letters(text_of(example["html"]), rendered, dialect)):
            faulty.append(example["example"])
    assert faulty == []
