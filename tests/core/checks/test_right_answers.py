"""A finding that stands alone gets a sentence revised or removed, so none may hit these."""

import pytest

from tests.core.checks.computed import lines
from tests.core.checks.sourced import standing

RIGHT = """
Annual plans can be refunded within 30 days of purchase [1]. Monthly plans can't [1].
Yes.
Within thirty days [1].
You can get your money back on a yearly subscription if you cancel within 30 days of buying it [1].
Unfortunately we don't offer refunds on monthly subscriptions [1].
No, annual plans can't be refunded after 30 days [1].
Only annual plans can be refunded [1].
Monthly plans are non-refundable [1].
You have about a month to ask for a refund [1].
Expect the money to show up on your card in 5-10 business days [1].
Just drop a line to billing@acme.io and they'll sort out the refund [1].
See [the refund page](https://acme.io/help/refunds/) [1].
Team is $15 a seat and Business is $40, a difference of $25 [2].
A Team seat and setup come to $114 in total [2].
For 12 seats you pay 12 × $15 = $180 [2]. So the Team plan costs $180.
If you have 25 seats on the Team plan, they cost $375 [2].
A workspace is capped at two hundred people [2].
You can reach support between 9 am and 5:30 pm [2].
Both PDFs and Word documents are accepted, and each one gets a virus scan [3].
Deleted files stay recoverable for 14 days [3].
You need v2.4.1 of the uploader [3].
The uploader needs version 2.4 [3].
SSO isn't included in the Team plan [3].
The old uploader was shut down on March 3rd, 2024 [3].
It was retired in March 2024 [3].
According to [3], uploads are scanned for viruses, and [2] says that setup costs $99.
Annual plans can be refunded [1], and uploads are scanned for viruses [3].
Setup costs $99, and uploads are scanned for viruses [2][3].
The documents don't say whether students get a 20% discount.
I couldn't find anything about Kubernetes clusters or GPU quotas in the sources.
The sources don't mention a size limit, but you can upload PDF and Word files [3].
Which product, browser and operating system are you using?
## Eligibility and timing overview⏎⏎Annual plans can be refunded within 30 days [1].
There are three things to know:⏎1. Setup costs $99 [2].⏎2. Uploads are scanned [3].
Run this [3]:⏎```sh⏎uploader --max-retries 25 --verbose https://example.com/a[7]⏎```
Jahrespläne können innerhalb von 30 Tagen nach dem Kauf erstattet werden [1].
Les fichiers supprimés sont conservés pendant 14 jours [3].
Plany roczne można zwrócić w ciągu 30 dni od zakupu [1].
年度套餐可在购买后30天内退款[1]。月度套餐不能退款[1]。
Годовые планы можно вернуть в течение 30 дней [1].
"""
REPLY = """Hi Maria Gonzalez,

Thank you for reaching out, and I'm sorry for the frustration this has caused. That must have been
really annoying. You bought your annual plan 45 days ago, and annual plans can be refunded within
30 days of purchase [1]. I'm afraid that order 88213 is outside that window.

If there is anything else we can do, just reply to this email. We value your business and loyalty.

Best regards,
Acme Customer Care Team"""


@pytest.mark.parametrize("text", lines(RIGHT))
def test_a_right_answer_stands(text):
    assert standing(text, question="What do I need to know about my plan?") == []


def test_a_reply_may_greet_apologise_and_repeat_the_customers_own_facts():
    asked = "I bought an annual plan 45 days ago, order 88213. Refund it please."
    assert standing(REPLY, question=asked, question_is_evidence=False) == []


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "Pläne können innerhalb von dreißig Tagen erstattet werden und kosten 1.200,50 €.",
            "Annual plans cost €1,200.50 and can be refunded within 30 days [1].",
        ),
        (
            "Das Attentat fand am 28. Juni 1914 statt, und die Stadt hat 1,5 Millionen Einwohner.",
            "The attack was on June 28, 1914, and the city has 1.5 million people [1].",
        ),
        (
            "Jahrespläne können innerhalb von 30 Tagen nach dem Kauf erstattet werden.",
            "Sie bekommen Ihr Geld für einen Jahresplan bis zu 30 Tage nach dem Kauf zurück [1].",
        ),
        ("年度套餐可在购买后三十天内退款。", "购买年度套餐后，您有30天的时间申请退款[1]。"),
        ("东京都市圈有3700万人口。", "The Tokyo metro area has 37 million people [1]."),
    ],
)
def test_a_right_answer_from_a_source_in_another_language_stands(source, text):
    assert standing(text, [source]) == []


def test_a_summary_or_translation_is_held_only_to_its_facts():
    thread = ["Deploy moved to June 3 at 14:00.", "OK. We lost 1,250 orders in the outage."]
    for text in (
        "Two people agreed on 2 pm on June 3, after an outage that cost about 1,300 orders.",
        "Das Deployment ist am 3. Juni um 14 Uhr. Wir haben 1.250 Bestellungen verloren.",
    ):
        assert standing(text, thread, ["facts"]) == []
    [wrong] = standing("The outage lost 2,150 orders.", thread, ["facts"])
    assert wrong.fix == "1,250"
