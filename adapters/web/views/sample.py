"""The offer of the sample handbook, and what to try once it is loaded."""

import htpy as h

from adapters.web.views.prefill import Prefill
from core.knowledge.access import SAMPLE_COLLECTION

QUESTIONS = (
    "Can annual plans be refunded?",
    "How long are bookings kept after cancelling?",
    "Is there a discount for charities?",
)
"""The handbook doesn't answer the last one."""
WRONG_REPLY = "Annual plans can be refunded within 60 days of purchase."


def sample_offer() -> h.Element:
    return h.section(id="sample")[
        h.p[h.strong["No documents yet."], " See how Redraft cites a short, made-up handbook."],
        h.button(data_action="load")["Load the sample"],
    ]


def sample_suggestions() -> h.Element:
    questions = (h.li[h.a(href=_link("/", question))[question]] for question in QUESTIONS)
    check = h.li["Check a wrong reply: ", h.a(href=_link("/check", WRONG_REPLY))[WRONG_REPLY]]
    return h.section(id="sample")[
        h.p[h.strong["The sample handbook is loaded."], " It stays apart from your documents."],
        h.button(data_action="remove")["Remove the sample"],
        h.ul(aria_label="Things to try")[questions, check],
    ]


def _link(path: str, text: str) -> str:
    return Prefill(text=text, collection=SAMPLE_COLLECTION, documents_only=True).url(path)
