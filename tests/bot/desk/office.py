"""The channels, pages and questions that the desk's tests share."""

from core.desk.approved import Approval
from core.knowledge.search import Query
from tests.fakes.chat import origin

TOML = """
[channels."slack:C1"]
staff = ["USTAFF"]
documents_only = true

[channels."slack:COPEN"]
staff = ["USTAFF", "UTESS"]
staff_channel = "CDESK"

[channels."slack:CHELP"]
staff = ["USTAFF"]
help_channel = true
staff_channel = "CDESK"

[channels."slack:CHR"]
collections = ["hr"]
staff = ["USTAFF"]
staff_channel = "CDESK"
"""
REFUNDS = "# Billing\n\n## Refunds\n\nAnnual plans can be refunded within 30 days of purchase."
REFUND_QUESTION = "Can annual plans be refunded?"
REFUND_ANSWER = "Annual plans can be refunded within 30 days [1]."
INVOICE_QUESTION = "How do I change the address on an invoice?"
INVOICE_ANSWER = "Open Settings, then Invoices, and edit the billing address."
OWN = "channel:slack:C1"


def staff(channel="C1", **fields):
    return origin("USTAFF", channel, **fields)


async def sources(chat, text, *collections):
    found = await chat.assistant.search(Query(text=text, collections=collections or None))
    return found.sources if found.covered else ()


async def approve(chat, run, answer, collection=OWN):
    approval = Approval(question=run.topic, answer=answer, collection=collection, run_id=run.id)
    reply = await chat.assistant.approve(approval, by=staff())
    await chat.assistant.settled()
    return reply


async def gap_wordings(chat):
    await chat.assistant.grouper.group()
    return sorted(
        [each.question for each in gap.wordings] for gap in await chat.desk.gaps(limit=99)
    )
