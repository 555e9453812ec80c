import pytest

from core.run import Run

RUN = Run(id="1", topic="Why?", mode="answer")


def test_a_copy_changes_only_the_named_fields():
    assert RUN.but(answer="So.") == Run(id="1", topic="Why?", mode="answer", answer="So.")


@pytest.mark.parametrize("name", ["outcom", "reviews"])
def test_a_copy_rejects_a_name_that_is_no_field(name):
    with pytest.raises(TypeError, match=f"Run has no field {name}"):
        RUN.but(answer="So.", **{name: "x"})
