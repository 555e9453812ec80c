"""What the tests of the checks against sources share."""

from core.checks.draft import Draft
from core.checks.registry import run_checks
from core.knowledge.source import Source
from core.text.editing import apply_fixes

AGAINST_SOURCES = ("citations", "facts", "negation", "support")
HANDBOOK = (
    "Annual plans can be refunded within 30 days of purchase. Monthly plans cannot be refunded. "
    "To ask for a refund, write to billing@acme.io or use https://acme.io/help/refunds. "
    "Refunds reach your card in 5 to 10 business days.",
    "The Team plan costs $15 per seat. The Business plan costs $40 per seat. Setup costs $99. "
    "Each workspace holds up to 200 users. Support is open from 9:00 to 17:30.",
    "You can upload PDF and Word files. Uploads are scanned for viruses. Set `--max-retries` or "
    "UPLOAD_TIMEOUT to tune the uploader, which needs version 2.4.1. Deleted files are kept for "
    "two weeks. Single sign-on is not available on the Team plan. The old uploader was retired on "
    "3 March 2024.",
)
BILLING = (
    "Annual plans can be refunded within 30 days of purchase. Monthly plans are not refundable. "
    "Refunds reach the original card in 5 to 10 business days. The Starter plan costs $15 per "
    "user per month. The Pro plan costs $40 per user per month. Annual billing gives a 20% "
    "discount. The link expires after 24 hours. Version 2.4.1 was released on March 3, 2024.",
)


def draft_of(text, sources=HANDBOOK, **context):
    numbered = tuple(Source(text=source, number=n) for n, source in enumerate(sources, 1))
    return Draft(text=text, sources=numbered, **context)


def raised(text, sources=HANDBOOK, checks=AGAINST_SOURCES, **context):
    found = run_checks(draft_of(text, sources, **context), checks)
    assert all(text.startswith(finding.quote, finding.start) for finding in found)
    return found


def standing(*args, **context):
    return [finding for finding in raised(*args, **context) if finding.stands_alone]


def mended(text, *args, **context):
    fixed, left = apply_fixes(text, standing(text, *args, **context))
    assert left == []
    return fixed
