from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.chemistry import check
from core.checks.chemistry.atoms import atoms
from tests.core.checks.computed import findings, lines, mended, mendings

WRONG = mendings(r"""
    ⟦|6⟧CO₂ + ⟦|6⟧H₂O → C₆H₁₂O₆ + ⟦|6⟧O₂
    The equation is 6CO2 + 6H2O -> C6H12O6 + ⟦|6⟧O2.
    6 CO₂ + 6 H₂O + light energy → C₆H₁₂O₆ + ⟦3|6⟧ O₂ [1]
    6CO₂ + ⟦|6⟧H₂O + sunlight ⟶ C₆H₁₂O₆ (glucose) + 6O₂ (oxygen)
    **⟦|6⟧CO₂ + ⟦|6⟧H₂O → C₆H₁₂O₆ + ⟦|6⟧O₂**
    `⟦|6⟧CO2 + ⟦|6⟧H2O -> C6H12O6 + ⟦|6⟧O2`
    6CO2 + 6H2O --light--> C6H12O6 + ⟦|6⟧O2
    6CO₂ + 6H₂O + light + chlorophyll → C₆H₁₂O₆ + ⟦|6⟧O₂
    $6CO_2 + 6H_2O \rightarrow C_6H_{12}O_6 + ⟦|6⟧O_2$
    ⟦|2⟧H2 + O2 = ⟦|2⟧H2O
    N₂(g) + ⟦|3⟧H₂(g) ⇌ ⟦|2⟧NH₃(g)
    CH4 + ⟦|2⟧O2 => CO2 + ⟦|2⟧H2O + heat
    Ca(OH)₂ + ⟦|2⟧HCl → CaCl₂ + ⟦|2⟧H₂O
    ⟦|4⟧Fe + ⟦|3⟧O₂ → ⟦|2⟧Fe₂O₃
    ⟦|2⟧Na + Cl2 → ⟦|2⟧NaCl
    Cu + ⟦|2⟧Ag⁺ → Cu²⁺ + ⟦|2⟧Ag
    ⟦|2⟧H₂O₂ → ⟦|2⟧H₂O + O₂
""")

RIGHT = lines("""
    6CO₂ + 12H₂O → C₆H₁₂O₆ + 6O₂ + 6H₂O
    C₆H₁₂O₆ + 6O₂ → 6CO₂ + 6H₂O + 38 ATP
    H₂ + ½O₂ → H₂O, or H2 + 1/2 O2 -> H2O.
    CuSO₄·5H₂O → CuSO₄ + 5H₂O
    2H₂O → O₂ + 4H⁺ + 4e⁻
    Fe3+ + 3OH- → Fe(OH)3
    NH3 + H2O ⇌ NH4+ + OH-
    CO2 + H2O ⇌ H2CO3 ⇌ HCO3- + H+
    Ca2+ + CO3 2- → CaCO3
    nCO₂ + nH₂O → (CH₂O)n + nO₂
    CO₂ + H₂O → glucose + O₂
    CO₂ + H₂O → O₂ + sugar
    Events flow S3 → SNS + SQS, and B + C = F.
    CPU + IO → OK
    Press CTRL + C → OK.
    Start from the unbalanced equation: H₂ + O₂ → H₂O
    Start with H₂ + O₂ → H₂O. Doubling the water and hydrogen gives 2H₂ + O₂ → 2H₂O.
    Balance this equation: H₂ + O₂ → H₂O
    You wrote H₂ + O₂ → H₂O.
    H₂ + O₂ → H₂O is wrong.
    ```⏎H2 + O2 -> H2O⏎```
""")


@pytest.mark.parametrize(("wrong", "right"), WRONG)
def test_the_fix_is_the_balanced_equation(wrong, right):
    assert mended(check, wrong) == right
    assert findings(check, right) == []


@pytest.mark.parametrize("text", RIGHT)
def test_what_balances_or_is_no_claim_raises_nothing(text):
    assert findings(check, text) == []


def test_the_evidence_counts_each_element_that_differs():
    [finding] = findings(check, "So 6CO₂ + 6H₂O → C₆H₁₂O₆ + O₂.")
    assert (finding.grade, finding.evidence) == ("error", "O: 18 on the left, 8 on the right.")


@pytest.mark.parametrize("text", ["CO₂ + H₂O → C₆H₁₂O₆", "C + O₂ → CO + CO₂"])
def test_without_one_way_to_balance_it_there_is_no_fix(text):
    [finding] = findings(check, text)
    assert finding.fix is None


@pytest.mark.parametrize("formula", ["CAT", "H2)", "(H2", "Xx2", ""])
def test_letters_that_are_no_formula_have_no_atoms(formula):
    assert atoms(formula) is None


def test_groups_multiply():
    assert atoms("Al₂(SO₄)₃") == Counter(Al=2, S=3, O=12)


@given(st.integers(2, 40))
def test_the_burning_of_any_alkane_is_balanced(carbons):
    fuel, twice = f"C{carbons}H{2 * carbons + 2}", 2 - carbons % 2
    oxygen, water = (3 * carbons + 1) * twice // 2, (carbons + 1) * twice
    expected = f"{'2' * (twice - 1)}{fuel} + {oxygen}O2 → {carbons * twice}CO2 + {water}H2O"
    assert mended(check, f"{fuel} + O2 → CO2 + H2O") == expected
