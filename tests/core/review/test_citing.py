from hypothesis import given
from hypothesis import strategies as st

from core import Found, Run, Source
from core.review.citing import renumbered
from core.review.claims import Claim, Quote
from core.text.citations import citations
from tests.core.looping import answer, documents
from tests.fakes.model import ScriptedModel, problem, receipts

FACTS = ["Owls hunt mice.", "Cats purr.", "Owls fly silently.", "Dogs bark.", "Owls nest in barns."]
PAGES = [
    Source(text=fact, title=fact.split()[0], url=f"https://zoo.example/{fact.split()[0]}")
    for fact in FACTS
]


async def test_passages_of_one_section_are_one_entry_and_the_numbers_have_no_gaps():
    model = ScriptedModel(
        writer=["Owls hunt mice [1]. They fly silently and nest in barns [3][5]. Dogs purr [4]."],
        reviewer=[receipts(["1.1"], ["3.1", "5.1"], problem("No.", "4.1")), receipts(s3=["4.1"])],
        reviser=['{"1": "Dogs bark [4]."}'],
    )

    run = await answer(model, "Owls and dogs?", found=Found(sources=PAGES, covered=True))

    assert (
        run.answer == "Owls hunt mice [1]. They fly silently and nest in barns [1]. Dogs bark [2]."
    )
    assert [(s.number, s.title) for s in run.sources] == [(1, "Owls"), (2, "Dogs"), (3, "Cats")]
    assert (run.cited, run.label) == ((1, 2), "3 of 3 statements backed by 2 pages")
    drafted, review, revision, *_ = run.events
    [finding] = review.findings
    assert drafted.draft[finding.start :] == finding.quote == "Dogs purr [2]."
    assert (revision.draft, revision.changes[0].after) == (run.answer, "Dogs bark [2].")


async def test_a_citation_leads_to_the_source_that_the_receipt_names():
    model = ScriptedModel(
        writer=["Cats purr [1]. Dogs bark [1]."], reviewer=[receipts("1.1", "2.1")]
    )

    run = await answer(model, "Pets?", found=documents("Cats purr.", "Dogs bark."))

    assert (run.outcome, run.answer) == ("passed", "Cats purr [1]. Dogs bark [2].")


async def test_a_source_that_only_a_receipt_names_is_listed_too():
    model = ScriptedModel(writer=["Dogs bark."], reviewer=[receipts(["2.1"])])

    run = await answer(model, "Pets?", found=documents("Cats purr.", "Dogs bark."))

    assert (run.answer, [s.text for s in run.cited_sources]) == ("Dogs bark.", ["Dogs bark."])


@given(st.lists(st.integers(1, len(FACTS)), min_size=1, max_size=8))
def test_renumbering_leaves_each_sentence_citing_the_source_that_it_quotes(numbers):
    claims = tuple(
        Claim(text=f"So [{n}].", status="backed", evidence=[Quote(source=n, quote=FACTS[n - 1])])
        for n in numbers
    )
    run = Run(id="", topic="", mode="", answer=" ".join(claim.text for claim in claims)).but(
        sources=tuple(page.but(number=n) for n, page in enumerate(PAGES, 1)),
        cited=tuple(sorted(set(numbers))),
        claims=claims,
    )

    run = renumbered(run)

    assert run.answer == " ".join(claim.text for claim in run.claims)
    assert run.cited == tuple(range(1, len({PAGES[n - 1].title for n in numbers}) + 1))
    for claim in run.claims:
        [mark], [quote] = citations(claim.text), claim.evidence
        assert mark.numbers == (quote.source,)
        assert quote.quote in run.sources[quote.source - 1].text
