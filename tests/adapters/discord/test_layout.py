"""What a model wrote, as it reaches Discord."""

import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from adapters.chat.transport import Target
from adapters.chat.views import answer_view
from adapters.discord.layout import answer_pages, follows_answer, read_mark, thread_pages
from adapters.discord.markup import DISCORD
from adapters.discord.wording import CONTINUED_IN_THREAD, NO_THREAD
from core.knowledge.search import Found
from core.knowledge.source import Source
from core.run import Run
from tests.fakes.discord_world import SUPPRESS_EMBEDS


class OnePassage:
    async def search(self, query):
        title, url = "Q3 <plan> | draft\n[old]", "https://docs.example/q3 (1)"
        source = Source(text="The launch is in May.", title=title, url=url)
        return Found(sources=(source,), covered=True, searched=True)


class FourPassages:
    async def search(self, query):
        texts = ("The launch is in May.", "Tea is free.", "Desks are shared.", "Dogs may come.")
        sources = tuple(Source(text=text, title=text[:4], document=text) for text in texts)
        return Found(sources=sources, covered=True, searched=True)


async def test_a_long_answer_continues_in_the_thread_and_loses_nothing(fake, start):
    words = [f"w{n:x}🙂" for n in range(1500)]
    bot = await start(writer=[" ".join(words)])

    answer = await bot.answer_to(fake.mention("Tell me everything 🙂 " * 20))

    *rest, review = answer.thread.from_bot
    assert re.findall(r"w\w+🙂", "\n".join(m.content for m in (answer, *rest))) == words
    assert answer.content.endswith("continued in the thread")
    assert review.content.startswith("Passed review")
    assert answer.thread.name.endswith("…")


async def test_each_part_of_a_long_code_block_has_its_own_fence(fake, start):
    lines = [f"total_{n} = first_{n} * second_{n}" for n in range(80)]
    bot = await start(writer=["\n".join(["```python", *lines, "```"])])

    answer = await bot.answer_to(fake.dm("Write the code."))

    parts = [
        re.match(r"```python\n(.*)\n```\n-# ", m.content, re.S) for m in answer.channel.from_bot
    ]
    assert [line for part in parts[:2] for line in part[1].split("\n")] == lines
    assert answer.content.endswith("continued below")


async def test_markdown_renders_natively_and_nothing_pings_or_unfurls(fake, start):
    pings = f"@everyone @here {fake.bob.mention} <@&{fake.guild.bot_role}>"
    table = "| Plan | Seats |\n|---|---|\n| Teal | nine |"
    draft = f"__bold__ `a*b*c` {pings} ![x](https://evil.example/x.png)\n\n{table}"
    review = f'{{"decision": "pass", "feedback": "{pings}"}}'
    bot = await start(writer=[draft], reviewer=[review])

    for asked in (fake.mention(f"Who? {pings}"), fake.slash("ask", question=f"Who? {pings}")):
        answer = await bot.answer_to(asked)

        assert "**bold** `a*b*c`" in answer.content
        assert re.search(r"```\nPlan.*Seats.*Teal.*nine\n```", answer.content, re.S)
        assert not re.search(r"(?<!`)https://evil", answer.content)
        for message in (answer, *answer.thread.from_bot):
            assert not message.pinged
            assert message.flags & SUPPRESS_EMBEDS
            assert not re.search(r"@everyone|@here|<@&?\d", "".join(message.versions))


async def test_a_source_is_one_link_and_a_citation_of_none_is_no_link(fake, start):
    draft = "The launch is in May [1]. It is a big launch [7]."
    bot = await start(searcher=OnePassage(), writer=[draft], env={"MAX_REVISIONS": "0"})

    answer = await bot.answer_to(fake.mention("When is the launch?"))

    assert re.findall(r"\[([^]]*)\]\(<(.*)>\)", answer.content) == [
        ("Q3 <plan> | draft (old)", "https://docs.example/q3%20%281%29")
    ]
    assert answer.content.startswith(draft)


async def test_a_citation_of_a_seventh_source_among_four_is_a_finding(fake, start):
    draft = "The launch is in May [7]."
    bot = await start(searcher=FourPassages(), writer=[draft], env={"MAX_REVISIONS": "0"})

    answer = await bot.answer_to(fake.mention("When is the launch?"))

    findings = answer.content.partition("**Open findings**")[2]
    assert "[7]" in findings
    assert "4 sources" in findings


async def test_text_that_automod_blocks_still_ends_in_a_final_state(fake, start):
    fake.blocked_words.add("casino")
    bot = await start(
        writer=["Try the casino."], reviewer=['{"decision":"pass","feedback":"casino"}']
    )

    answer = await bot.answer_to(fake.mention("Where to?"))

    assert "AutoMod blocked" in answer.content
    assert "-# Passed review" in answer.content
    assert "AutoMod blocked" in answer.thread.from_bot[0].content


_PIECES = [
    "word ",
    "🙂" * 300,
    "*_" * 400,
    "\n\n",
    "```\n",
    "\n-# Review · run abc",
    "\n> ",
    "@here",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join), st.text(max_size=300))
def test_every_page_fits_and_only_its_own_mark_finds_it(text, label):
    run = Run(id="abc", topic=text, mode="answer", answer=text, label=label).ended("passed")
    view = answer_view(run, show_drafts=True, quote_question=True)
    pages = [*answer_pages(view, run.id), *thread_pages(view, Target(None, run, "review"))]
    remarks = (CONTINUED_IN_THREAD, NO_THREAD.format(permission="Send Messages in Threads"))

    for page in pages:
        assert all(DISCORD.measure(replace(page, remark=remark).text) <= 2000 for remark in remarks)
        assert [
            other for other in pages if read_mark(page.text) == read_mark(f" {other.mark}")
        ] == [page]
        assert page.text.endswith(f" {page.mark}")
        assert follows_answer(page.text) == (page is not pages[0])
