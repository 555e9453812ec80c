"""Render the CommonMark specification's examples for Slack and Discord.

    python -m bench.commonmark DATA

DATA holds commonmark-examples.json. Exits 1 if an example exceeds a limit, or loses a letter or
digit that the specification's own HTML shows.
"""

import argparse
import html
import json
import re
import sys
from pathlib import Path

from adapters.chat.render import MIN_LIMIT
from adapters.discord.markup import DISCORD
from adapters.slack.mrkdwn import SLACK
from tests.adapters.chat.reading import keeps_letters, parts

# The smallest limit makes even these short examples split.
TARGETS = [
    ("Slack", SLACK, 3_000),
    ("Slack", SLACK, MIN_LIMIT),
    ("Discord", DISCORD, 2_000),
    ("Discord", DISCORD, MIN_LIMIT),
]


def text_of(page):
    """What the specification says that a reader sees."""
    # A fence inside raw HTML is a fence to us, and its language is no text.
    return html.unescape(re.sub(r"<[^>]*>|(?m:^``` \w+$)", "", page))


def renders(example, dialect, limit):
    rendered = parts(example["markdown"], dialect, limit=limit)
    fits = all(part.strip() and dialect.measure(part) <= limit for part in rendered)
    return fits and keeps_letters(text_of(example["html"]), rendered, dialect)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    file = parser.parse_args().data / "commonmark-examples.json"
    examples = json.loads(file.read_text(encoding="utf-8"))
    status = 0
    for name, dialect, limit in TARGETS:
        faulty = [e["example"] for e in examples if not renders(e, dialect, limit)]
        print(f"{name}, limit {limit}: {len(examples) - len(faulty)} of {len(examples)}")
        if faulty:
            print("  Faulty examples:", *faulty)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
