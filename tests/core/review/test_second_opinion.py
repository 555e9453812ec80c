import json
from types import SimpleNamespace

import pytest

from core import Case, Mode, ModelInfo, Question, Reply
from core.review.second_opinion import verify

CASE = Case(
    question=Question(text="Tell me."),
    mode=Mode(name="explain", writer="Explain.", reviewer="Review."),
    model=ModelInfo(provider="scripted", models={}, context_window=8_192),
)


@pytest.mark.parametrize(
    ("draft", "second_answer", "doubted"),
    [
        ("It fell on 9 November 1989.", "1989", []),
        ("It fell on 9 November 1989.", "October 1989", ["9 November 1989"]),
        ("It has 37 million people.", "36,500,000", []),
        ("It has 37 million people.", "14 million", ["37 million"]),
        ("It costs $1,200.", "$300", ["1,200"]),
        ("It has 37 million people.", "in 2020", []),
        ("Its 3 F-150s use 192.168.123.254.", "9,999", []),
    ],
)
async def test_a_key_figure_is_doubted_if_asking_again_gives_another(draft, second_answer, doubted):
    async def complete_each(requests):
        return [Reply(text=json.dumps({"value": second_answer})) for _ in requests]

    doubts, _ = await verify(CASE, draft, SimpleNamespace(complete_each=complete_each))
    assert [doubt.quote for doubt in doubts] == doubted
