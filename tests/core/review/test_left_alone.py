"""Right answers that code once rewrote. The reviewer gives a bare pass, so code is on its own."""

import pytest

from core import Draft, Source, run_checks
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
SEATS = "A seat is $15. Orders of 10 seats get 10% off."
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
        ("A lesson hour lasts 45 minutes.", "For lessons, 1 hour is 45 minutes [1]."),
        (SEATS, "Orders of 10 seats get 10% off [1]. So 10 seats at $15 is $135."),
        (None, "So 7 seats at $20 is $1,680 per year."),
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


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        (
            "The plan allows 3 sites.\n\n1. Log in.\n2. Add.\n3. Save.",
            ["The plan allows 10 sites."],
        ),
        ("$10 + $20 = $50.", ["Plans cost $10, $20 and $50."]),
        ("3 x $10 = $20.", ["We have 3 plans, from $10 to $20."]),
        ("1 hour is 45 minutes.", ["Meetings last 45 minutes."]),
        ("100 + 100 = 1000.", []),
        ("110 + 10 = 1000.", []),
        ("7 licences at $20 is $150 per month.", []),
        ("7 people at $20 is $150.", []),
        ("7 licences for $20 each is $150.", []),
        (
            "Invoices are due within 45 days [1].",
            ["Invoices are due within 14 days.", "Exports are kept for 45 days."],
        ),
    ],
)
def test_what_only_resembles_a_right_answer_is_found(text, sources):
    numbered = tuple(Source(text=each, number=n) for n, each in enumerate(sources, 1))

    findings = run_checks(Draft(text=text, sources=numbered), ["arithmetic", "facts"])

    assert any(finding.stands_alone for finding in findings)


@pytest.mark.parametrize(
    "source",
    [
        "In lessons, 1 hour is 45 minutes.",
        "Eine Schulstunde dauert bei uns immer 45 Minuten, und das ist auch gut so.",
    ],
)
def test_a_sources_own_unit_is_left_to_the_reviewer(source):
    draft = Draft(
        text="In our lessons, 2 hours is 90 minutes.", sources=(Source(text=source, number=1),)
    )

    [finding] = run_checks(draft, ["arithmetic"])

    assert (finding.stands_alone, finding.fix) == (False, None)
