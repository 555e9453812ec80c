"""Right answers that code once rewrote. The reviewer gives a bare pass, so code is on its own."""

import pytest

from tests.core.looping import answer, documents
from tests.fakes.model import ScriptedModel

STEPS = ["Open the app", "Pick a team", "Add the domain", "Copy the key", "Save the form"]
SETUP = "You can set up the app in 2 steps, or by hand. " + ". ".join(STEPS) + "."
NAMES = [
    "Ash",
    "Birch",
    "Cedar",
    "Elm",
    "Fir",
    "Larch",
    "Maple",
    "Oak",
    "Pine",
    "Rowan",
    "Teak",
    "Yew",
]
PLATFORMS = f"We support these platforms: {', '.join(NAMES)}. We support 3 platforms fully."
THERAPY = "For therapy sessions, 1 hour is 50 minutes."


def listed(items, form):
    return "".join(form.format(n, item) for n, item in enumerate(items, 1))


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    ("source", "draft"),
    [
        (THERAPY, "For therapy sessions, 1 hour is 50 minutes [1]."),
        (THERAPY, "In therapy sessions, **1 hour** equals **50 minutes** [1]."),
        ("With the bundle, 12 seats at $15 cost $170.", "So 12 × $15 = $170 for the bundle [1]."),
        ("The fair opens on Monday, 4 June 2024.", "The fair opens on Monday, 4 June 2024 [1]."),
        (None, "Add the two bytes: 0101 + 0011 = 1000"),
        (None, "So 1010 + 1100 = 10110."),
        (None, "The shift ends at 0945 + 0030 = 1015."),
        (None, "Our 5 seats at $50 is $10, and 12 seats at $15 is $162 after the discount."),
        (SETUP, "You can set up the app in five steps [1]:" + listed(STEPS, "\n{}. {}")),
        (SETUP, "You can set up the app in 5 steps [1]:" + listed(STEPS, "\n- {1}")),
        (PLATFORMS, "We support these 12 platforms [1]:" + listed(NAMES, "\n- {1}")),
        (PLATFORMS, f"We support these 12 platforms: {', '.join(NAMES[:-1])} and Yew [1]."),
    ],
)
async def test_a_right_answer_is_left_alone(source, draft, small):
    model = ScriptedModel(writer=[draft], small=small)

    run = await answer(model, "Please explain", found=source and documents(source), mode="reply")

    assert (run.outcome, run.events[-1].draft) == ("passed", draft.replace(" [1]", ""))


@pytest.mark.parametrize(
    "draft", ["12 seats at $15 is $170.", "Your 12 extra seats at $15 come to $170 in total."]
)
async def test_a_price_times_a_count_is_worked_out(draft):
    assert (await answer(ScriptedModel(writer=[draft]))).answer == draft.replace("170", "180")


@pytest.mark.parametrize(
    "other",
    [
        "Calls last 60 minutes.",
        "Calls last 60 minutes, and can be booked 30 days ahead.",
        "We hold 60 calls a day.",
    ],
)
async def test_a_figure_of_another_passage_excuses_no_wrong_one(other):
    model = ScriptedModel(writer=["You can get a refund within 60 days [1]."], reviser=["{}"])

    run = await answer(model, "Refunds?", found=documents("Refunds: 30 days.", other))

    assert [finding.quote for finding in run.reviews[0].findings] == ["60 days"]
