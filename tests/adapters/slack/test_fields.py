from hypothesis import given
from hypothesis import strategies as st

from adapters.slack import fields
from adapters.slack.dialogs import approval_dialog
from core.desk.approved import Proposal, Scope
from core.question import Origin
from tests.fakes.slack_modals import Modals

_RUNS = st.tuples(
    st.sampled_from(["word ", "x", "😀", "語", "a line\n", "    code\n", "End.\n\n", "<&>"]),
    st.integers(1, 1500),
)


@given(
    st.lists(_RUNS, min_size=1, max_size=5).map(
        lambda runs: "".join(s * n for s, n in runs).strip()
    )
)
def test_a_text_comes_back_from_a_dialog_as_it_went_in(text):
    title = {"type": "plain_text", "text": "Title"}
    blocks = fields.text_inputs("answer", "Answer", text)
    modals = Modals()
    view = {"type": "modal", "title": title, "submit": title, "blocks": blocks}
    submitted = modals.open(modals.trigger("U1"), view).submitted()
    assert fields.entered("answer", submitted["state"]["values"]) == text


def test_the_longest_texts_and_more_collections_than_a_menu_holds_still_open():
    names = (f"{n:064}" for n in range(120))
    scopes = [Scope(collection=n, label=f"Collection {n}", readers="Many. " * 50) for n in names]
    proposal = Proposal(question="why " * 10_000, answer="so " * 13_333, scopes=scopes)
    modals = Modals()
    view = approval_dialog(proposal, by=Origin(platform="slack"), writer=None)
    assert "menu is full" in modals.open(modals.trigger("U1"), view).shown
