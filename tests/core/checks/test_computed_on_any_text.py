import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.arithmetic import check as arithmetic
from core.checks.chemistry import check as chemistry
from core.checks.comparisons import check as comparisons
from core.checks.dates import check as dates
from tests.core.checks.computed import findings

CHECKS = (arithmetic, chemistry, comparisons, dates)
PIECES = """0|1|12|0.0|1,5|1.200|$15|€0|20%|0%|½|3 million|twelve|٣|²|=|≈|is|+|-|×
|/|^|(|)|**|`|"|[1]|.|,|⏎|of|off|out of|from|to|and|so|twice as large|more than|times|cheaper
|increase|doubled|per month|km|miles|°C|°F|days|years|after|later|in|on
|started|February 29|February 30|June 1916|1914|2024-02-29
|Monday|§|¤|H₂O|O2|CO2|→|Fe³⁺|0H2|metro|proper"""
HOSTILE = {
    "tower": "9**9**9 = 1, 9^9^9^9 = 2, (9^255)^255 = 3",
    "brackets": "(" * 3000 + "1 + 1" + ")" * 3000 + " = 3",
    "signs": "-" * 3000 + "1 + x = 3",
    "digits": "9" * 6000 + " + 1 = 2",
    "zero": "1 / 0 = 5, 0^-1 = 2",
    "spaces": "from 1914" + " " * 6000 + "to 1918",
    "formula": "H2" * 3000 + " + O2 → H2O",
    "code": "__import__('os').system('exit 1') = 2",
}


@given(st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), max_size=25), st.booleans())
def test_any_text_gives_findings_that_quote_it(pieces, spaced):
    text = (" " * spaced).join(pieces).replace("⏎", "\n")
    for check in CHECKS:
        assert all(finding.quote in text for finding in findings(check, text))


@pytest.mark.parametrize("name", HOSTILE)
def test_what_is_enormous_or_undefined_is_left_alone(name):
    assert [finding for check in CHECKS for finding in findings(check, HOSTILE[name])] == []
