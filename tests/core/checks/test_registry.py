import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.assistant import CheckRequest
from core.checks.registry import CHECKS, MAX_FINDINGS, risk
from core.finding import STRONG_DOUBT, Finding
from core.modes.mode import shipped_modes
from tests.core.checks.sourced import HANDBOOK, raised, standing
from tests.fakes.model import ScriptedModel
from tests.harness import assistant_for

PIECES = """0|1|30|1.200|$15|20%|½|٣|²|thirty|三十|days|MB|°C|to|about|=|×|[1]|[9]
|[1, 2]|.|,|:|⏎|"|`|**|```
|not|can't|不|but|sorry|plans|refunded|Annual|June 1916|February 30|9:30|5 pm|v1.2.3|--flag|A_B
|https://a.io|a@b.io|\\|İ|ß"""
texts = st.builds(
    lambda pieces, gap: gap.join(pieces).replace("⏎", "\n"),
    st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), max_size=25),
    st.sampled_from(["", " "]),
)
findings = st.builds(
    Finding, check=st.just("x"), grade=st.sampled_from(["error", "doubt"]), strength=st.floats(0, 1)
)


def test_every_check_that_a_mode_names_exists():
    assert {name for mode in shipped_modes().values() for name in mode.get("checks", ())} == set(
        CHECKS
    )


def test_the_gravest_findings_come_first_and_survive_the_limit():
    doubts = " ".join(f"Wizard{n} juggles the flaming torches." for n in range(2 * MAX_FINDINGS))
    found = raised(f"{doubts} Setup costs $90. Uploads are scanned [9].")
    assert len(found) == MAX_FINDINGS
    assert [finding.check for finding in found[:3]] == ["citations", "facts", "support"]


def test_one_fault_is_one_finding():
    assert [f.check for f in raised("Setup costs a flat $90.")] == ["facts"]
    assert [f.check for f in raised("The wizards juggle flaming torches [1].")] == ["support"]
    assert [f.check for f in standing("Seats cost 12 × $15 = $170.", checks=CHECKS)] == [
        "arithmetic"
    ]


def test_a_mended_citation_does_not_hide_an_invented_sentence():
    found = standing("The wizards juggle flaming torches [9].")
    assert [finding.check for finding in found] == ["citations", "support"]


@given(st.lists(findings, max_size=8), findings)
def test_risk_agrees_with_the_decision_and_never_falls(found, another):
    assert 0 <= risk(found) <= risk([*found, another]) + 1e-9 <= 1 + 1e-9
    assert (risk(found) >= STRONG_DOUBT) == any(finding.stands_alone for finding in found)


@given(texts, texts, texts)
def test_any_text_gives_findings_that_quote_it(text, source, question):
    for finding in raised(text, [source, HANDBOOK[0]], question=question):
        assert finding.quote
        assert 0 < finding.strength <= 1


@given(texts)
def test_a_copy_of_its_source_has_no_fault_of_fact_or_support(text):
    assert standing(text, [text], ["facts", "support"]) == []


@pytest.mark.parametrize(("days", "decision"), [(30, "pass"), (60, "revise")])
async def test_check_this_decides_without_a_model(tmp_path, days, decision):
    model = ScriptedModel()
    text = f"Annual plans can be refunded within {days} days."
    async with assistant_for(tmp_path, model) as assistant:
        verdict = await assistant.check(
            CheckRequest(answer=text, sources=HANDBOOK, use_model=False)
        )
    assert (verdict.decision, model.requests) == (decision, [])
    assert (verdict.risk >= STRONG_DOUBT) == (decision == "revise")
