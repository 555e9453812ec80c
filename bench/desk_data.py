"""A made-up support history, written straight into the tables."""

import json
import random
import time
from collections import defaultdict
from itertools import product

import sqlalchemy as sa

from adapters.storage import run_tables as tables
from adapters.storage.documents import DOCUMENTS
from core.desk.likeness import wording_key
from core.desk.limits import DAY
from core.knowledge.source import Source
from core.model import Usage
from core.question import Origin, Question
from core.run import Event, Run

DAYS = 90
_BATCH = 5_000
_ANSWERED = {
    "Can I get a refund on an annual plan?": (
        "Annual plans can be refunded within 30 days of purchase, less any usage charges."
    ),
    "How do I add a seat in the middle of a billing period?": (
        "Open Settings, then Members, and invite them. The seat is charged pro rata on your next "
        "invoice."
    ),
    "What's the API rate limit on the Team plan?": (
        "600 requests a minute for each workspace. Past that, the API answers 429 with a Retry-"
        "After header."
    ),
    "How long do you keep audit logs?": (
        "For 90 days on Team, and for 400 days on Enterprise. You can stream them to your own "
        "bucket."
    ),
    "A customer lost their 2FA device, how do they get back in?": (
        "They can use a recovery code. Without one, a workspace owner resets it under Members."
    ),
    "Does SSO work with Okta?": (
        "Yes. SAML sign-in is part of Enterprise, and Okta has a ready-made app in its catalogue."
    ),
}
_MISSED = (
    (
        "Can we keep our data in the EU?",
        "Is there a Frankfurt region?",
        "do you offer EU data residency",
    ),
    ("Can we pay by bank transfer?", "Do you accept wire payments for annual invoices?"),
    ("Is there a discount for nonprofits?", "We're a charity, is there special pricing?"),
    ("How do I merge two workspaces?",),
)
_RARE = [
    f"How do I {verb} {noun} {where}?"
    for verb, noun, where in product(
        [
            "export",
            "restore",
            "rename",
            "archive",
            "share",
            "import",
            "lock",
            "move",
            "audit",
            "tag",
        ],
        [
            "invoices",
            "projects",
            "webhooks",
            "dashboards",
            "API keys",
            "reports",
            "templates",
            "alerts",
            "teams",
            "comments",
        ],
        [
            "in bulk",
            "on mobile",
            "by API",
            "as a guest",
            "offline",
            "from Jira",
            "on a schedule",
            "in the sandbox",
            "without admin rights",
            "across workspaces",
        ],
    )
]
_OUTCOMES = {
    "passed": 62,
    "corrected": 18,
    "declined": 12,
    "unresolved": 4,
    "unreviewed": 1,
    "failed": 2,
    "cancelled": 1,
}
_PLACES = (
    ("slack", "C04SUPPORT"),
    ("slack", "C07BILLING"),
    ("discord", "1183920471120"),
    ("web", ""),
)


def fill(database, *, runs, documents, approved):
    """Nobody ever closes a gap or a call, which is the worst case for those pages."""
    chance, now = random.Random(1), time.time()
    weights = [0.35 if (now // DAY - age + 3) % 7 >= 5 else 1 for age in range(DAYS)]  # weekends
    ages = sorted(age + chance.random() for age in chance.choices(range(DAYS), weights, k=runs))
    times = sorted(min((now // DAY + 1 - age) * DAY, now - age * 3_600) for age in ages)
    for start in range(0, runs, _BATCH):
        rows = defaultdict(list)
        for at in times[start : start + _BATCH]:
            for table, row in _run(chance, at):
                rows[table].append(row)
        _insert(database, rows)
    knowledge = {
        DOCUMENTS: [_document(n, now) for n in range(documents)],
        tables.approved: [_approved(n, now) for n in range(approved)],
    }
    _insert(database, knowledge)


def _insert(database, rows):
    with database.transaction(write=True) as connection:
        for table, values in rows.items():
            if values:
                connection.execute(sa.insert(table), values)


def _run(chance, at):
    (outcome,) = chance.choices([*_OUTCOMES], [*_OUTCOMES.values()])
    platform, channel = chance.choice(_PLACES)
    topic, passage = chance.choice([*_ANSWERED.items()])
    wordings = (topic,)
    if outcome == "declined":
        rare = (chance.choice(_RARE),)
        wordings = chance.choices([*_MISSED, rare], [5, 3, 2, 1, 8])[0]
        topic = chance.choice(wordings)
    answer = "" if outcome in ("declined", "failed", "cancelled") else f"{passage} [1]"
    run = Run(
        id=f"{chance.getrandbits(96):024x}",
        topic=topic,
        mode="answer",
        answer=answer,
        sources=tuple(Source(number=n, title="Handbook", text=passage * 4) for n in (1, 2, 3)),
        cited=(1,),
        events=(
            Event(stage="generate_draft", draft=answer),
            Event(stage="review", decision="pass"),
        ),
        usage=Usage(input_tokens=chance.randint(900, 4_000), output_tokens=200, calls=2),
    ).ended(outcome)
    private = bool(channel) and chance.random() < 0.08
    origin = Origin(platform=platform, channel=channel, private=private)
    shared = {"asked_at": at, "platform": platform, "outcome": outcome}
    yield (
        tables.runs,
        shared
        | {
            "id": run.id,
            "conversation": run.id,
            "asker": "",
            "phase": "closed",
            "priority": 1,
            "cancelled": False,
            "question": Question(text=topic, origin=origin).model_dump_json(),
            "snapshot": run.model_dump_json(),
        },
    )
    yield (
        tables.ledger,
        {"id": run.id, "kind": "run", "asker": "", "at": at, "tokens": run.usage.tokens},
    )
    ups, downs = (
        chance.choices([(0, 0), (1, 0), (2, 0), (0, 1)], [65, 24, 6, 5])[0] if answer else (0, 0)
    )
    yield (
        tables.summaries,
        shared
        | {
            "run_id": run.id,
            "day": int(at // DAY),
            "channel": channel,
            "mode": run.mode,
            "private": private,
            "missed": run.is_miss,
            "tokens": run.usage.tokens,
            "seconds": chance.lognormvariate(1.7, 0.5),
            "ups": ups,
            "downs": downs,
            "question": topic,
            "answer": answer,
            "words": f"{topic} {answer}".casefold(),
        },
    )
    for n in range(ups + downs):
        yield (
            tables.votes,
            {
                "run_id": run.id,
                "person": f"{platform}:U{n}",
                "up": n < ups,
                "reason": "" if ups else "This changed in March.",
            },
        )
    if run.is_miss or downs:
        yield (
            tables.gaps,
            {
                "run_id": run.id,
                "gap": wording_key(wordings[0]),
                "wording": wording_key(run.topic),
                "state": "placed",
                "private": private,
                "asked_at": at,
                "collections": json.dumps(["default"]),
            },
        )
        if channel and chance.random() < 0.05:
            yield (
                tables.calls,
                {"run_id": run.id, "called_at": at + 40, "waiting": True, "notified": True},
            )


def _document(n, now):
    title = _RARE[n * 37 % len(_RARE)].removeprefix("How do I ").removesuffix("?").capitalize()
    path = f"guides/{title.lower().replace(' ', '-')}-{n}.pdf"
    failed = n % 400 == 7
    return {
        "collection": "internal" if n % 5 == 0 else "default",
        "address": path,
        "shelf": "docs",
        "path": path,
        "title": title,
        "fingerprint": None if failed else "0",
        "error": "it is protected by a password" if failed else None,
        "passages": 0 if failed else 3 + n % 17,
        "terms": 500,
        "indexed_at": now - n % 20 * DAY - 600,
    }


def _approved(n, now):
    question, answer = [*_ANSWERED.items()][n % len(_ANSWERED)]
    suspended = n % 50 == 1
    return {
        "id": f"{n:024x}",
        "collection": "channel:slack:C04SUPPORT" if n % 3 == 2 else "default",
        "state": "suspended" if suspended else "retired" if n % 6 == 5 else "active",
        "reason": "billing/seats.md has changed." if suspended else "",
        "author": "Support team",
        "approved_at": now - n * DAY / 4 - 900,
        "question": question,
        "answer": answer,
    }
