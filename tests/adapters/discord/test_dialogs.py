"""Whatever a dialog opens with, Discord takes it, and nothing is dropped unsaid."""

import asyncio
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from adapters.discord.dialogs import approval_dialog, approval_given
from adapters.discord.layout import verbatim_texts
from adapters.discord.markup import DISCORD
from core.desk.approved import Proposal, Scope
from tests.fakes.discord_modals import Modal

SCOPES = (Scope(collection="faq", label="Collection faq", readers="Anyone."),)
_PIECES = ["word " * 150, "x" * 1300, "🙂" * 400, "\n\n", "\n", "\n    code", " "]
TEXTS = st.lists(st.sampled_from(_PIECES), max_size=24).map(lambda p: "".join(["a", *p, "z"]))


def opened(question="Why?", answer="So.", scopes=SCOPES):
    async def build():  # the library wants a running loop
        proposal = Proposal(question=question, answer=answer, scopes=scopes, run_id="f" * 24)
        writer = SimpleNamespace(id=10**19, display_name="n:" * 16)
        return approval_dialog(proposal, str(10**19), writer=writer).to_dict()

    return Modal(asyncio.run(build()))


@given(TEXTS, TEXTS)
def test_a_text_comes_back_unchanged_or_the_dialog_says_what_is_missing(question, answer):
    modal = opened(question, answer)

    approval = approval_given(SimpleNamespace(data=modal.filled_in({})))

    assert (approval.question != question) == ("The question is too long" in modal.text)
    assert (approval.answer != answer) == ("The answer is too long" in modal.text)
    assert answer.startswith(approval.answer)
    assert approval.answer == answer or DISCORD.measure(answer) > 7900
    assert approval.writer.name == "n:" * 16


@given(st.integers(1, 40), st.integers(1, 150))
def test_a_scope_is_offered_only_with_all_of_its_readers(count, readers):
    scopes = [
        Scope(
            collection=f"c{n}", label=f"Collection c{n}", readers="anyone; " * readers + f"and {n}."
        )
        for n in range(count)
    ]

    modal = opened(scopes=scopes)

    offered = len(modal.fields["Keep it for"]["options"])
    assert all(scope.readers in modal.text for scope in scopes[:offered])
    assert (offered < count) == (f"don't fit here: {count - offered}." in modal.text)


@given(TEXTS)
def test_typed_text_is_given_back_in_messages_that_fit(text):
    parts = verbatim_texts(text)

    assert all(0 < DISCORD.measure(part) <= 2000 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
