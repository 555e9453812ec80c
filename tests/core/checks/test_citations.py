import pytest

from tests.core.checks.computed import mendings
from tests.core.checks.sourced import mended, raised, standing

MENDED = """
Uploads are scanned for viruses ⟦[7]|[3]⟧.
Uploads are scanned for viruses ⟦[1]|[3]⟧.
Uploads are scanned for viruses. ⟦[1, 2]|[3]⟧
Uploads are scanned for viruses ⟦[3][9]|[3]⟧.
Setup costs $99 ⟦[1]|[2]⟧.
Yes⟦ [4]|⟧.
Annual plans can be refunded [1], and uploads are scanned for viruses ⟦[2]|[3]⟧.
"""


@pytest.mark.parametrize(("wrong", "right"), mendings(MENDED))
def test_a_citation_is_pointed_at_the_source_that_says_it(wrong, right):
    assert mended(wrong) == right
    assert standing(right) == []


def test_a_missing_source_is_a_proved_error():
    [finding] = standing("Uploads are scanned [7].")
    assert (finding.grade, finding.problem) == ("error", "There is no source [7].")
    assert mended("Paris is in France [1].", []) == "Paris is in France."


def test_a_persons_own_footnotes_are_no_citations_of_ours():
    assert raised("Paris is in France [1].\n\n[1] An atlas", []) == ()


def test_the_question_turned_into_a_cited_answer_has_no_support():
    question = "Do you give students a discount on hardware?"
    [finding] = standing("Yes, students get a discount on hardware [1].", question=question)
    assert (finding.check, finding.fix) == ("citations", None)


def test_of_two_sources_that_say_it_none_is_chosen():
    sources = ["Cats purr.", "Uploads are scanned for viruses.", "We scan uploads for viruses."]
    [finding] = standing("Uploads are scanned for viruses [1].", sources)
    assert finding.fix is None
