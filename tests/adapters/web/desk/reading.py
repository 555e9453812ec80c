"""Reading the desk's pages as a person would."""

from lxml import html

LISTS = [
    f"/desk{path}"
    for path in ("", "/runs", "/gaps", "/calls", "/approved", "/changes", "/documents")
]
SINGLES = [
    f"/desk/{path}" for path in ("runs/r1", "runs/r1/answer", "gaps/g1", "calls/r1", "approved/a1")
]


async def page_at(client, url, *, status=200):
    response = await client.get(url)
    assert (response.status, response.content_type) == (status, "text/html")
    return html.fromstring(await response.text())


def texts(page, class_name):
    return [" ".join(each.text_content().split()) for each in page.find_class(class_name)]


def link(page, text):
    return next(iter(page.xpath("//a[. = $text]/@href", text=text)), None)


BILLING = b"# Billing\n\n## Refunds\n\nAnnual plans can be refunded within 30 days of purchase."
REFUNDS = "Can annual plans be refunded?"
INVOICE = "How do I change the address on an invoice?"
