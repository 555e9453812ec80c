import pytest

from core import Failure
from core.review.planted import try_reviewer
from tests.core.looping import MODES
from tests.fakes.model import PASS, ScriptedModel, problem, receipts

OBJECTS = receipts(problem("Wrong."))


def reviewer(sound, planted):
    async def review(request):
        return sound if "not refundable" in request.messages[-1].text else planted

    return ScriptedModel(reviewer=[review])


@pytest.mark.parametrize(
    ("sound", "planted", "state", "said"),
    [
        (receipts(["1.2"]), OBJECTS, "ok", "caught 4 of 4 planted errors, and passed"),
        (PASS, OBJECTS, "warning", "gave no receipt"),
        (PASS, PASS, "warning", "caught 0 of 4 planted errors (missed: a dropped condition, "),
        (OBJECTS, OBJECTS, "warning", "objected to the sound answer"),
        (PASS, Failure(kind="unavailable", reason="It is down."), "warning", "It is down."),
    ],
)
async def test_doctor_reports_how_the_reviewer_did(sound, planted, state, said):
    model = reviewer(sound, planted)

    diagnosis = await try_reviewer(MODES["answer"], model.info, model)

    assert diagnosis.state == state
    assert said in diagnosis.detail
