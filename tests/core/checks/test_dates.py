from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.dates import check
from core.checks.draft import Draft
from core.knowledge.source import Source
from tests.core.checks.computed import findings, lines, mended, mendings

IMPOSSIBLE = lines("""
    Your plan renews on February 30, 2025.
    The invoice is due on 31 April.
    It shipped on Feb. 29, 2023.
    The offer ends on September 31st.
    The deadline is 2025-06-31.
    The deadline is 31/11/2025.
    The deadline is 11/31/2025.
""")

SPANS = lines("""
    The war lasted six years, from 1914 to 1918.
    The war ran from 1914 to 1918, lasting 7 years.
    The war (1939–1945) lasted 10 years.
    There are 45 days between March 1 and March 31.
    From 1 January 2025 to 1 March 2025 is 90 days.
    Your 14-day trial starts on March 1, 2025 and ends on March 21, 2025.
    Einstein was born in 1879 and died in 1955 at the age of 66.
    He was born on 14 March 1879 in Ulm and died on 18 April 1955, aged 77.
    The firm was founded in 1998. Ten years later, in 2004, it went public.
    It began in 1914 and ended nine years later, in 1918.
    The treaty came in 1919, ten years after the assassination in 1914.
    The war began on July 28, 1914 and ended on November 11, 1918, lasting **6 years**.
""")

ORDERS = lines("""
    The assassination of Archduke Franz Ferdinand in June 1916 started the war in July 1914.
    An assassination in June 1916 that starts a war in July 1914.
    His assassination on 28 June 1916 triggered World War I, which began in July 1914.
    Franz Ferdinand was assassinated in June 1916, which led to the outbreak of war in July 1914.
    He was assassinated in June 1916 [1]. This sparked the First World War in July 1914 [1].
    He was shot on June 28, 1916, in Sarajevo, triggering World War I on July 28, 1914.
    World War I began in July 1914 after the assassination of Franz Ferdinand in June 1916.
    The war began in July 1914, triggered by the assassination of the Archduke in June 1916.
    The war broke out in July 1914, a month after Franz Ferdinand was assassinated in June 1916.
    After the assassination in June 1916, the war began in July 1914.
    The June 1916 assassination of Franz Ferdinand triggered the war in July 1914.
    In June 1916, Franz Ferdinand was assassinated, which started the war in July 1914.
    The contract starts on 1 March 2025 and ends on 28 February 2025.
    He was assassinated in June 1916, and the war began a month later, in July 1914.
    The war was started in July 1914 by the assassination of Franz Ferdinand in June 1916.
    She reigned from 1901 to 1837.
""")

RIGHT = lines("""
    Franz Ferdinand's assassination on Sunday, 28 June 1914 started the war in July 1914.
    February 29, 2024 was a Thursday, and so was Feb 29, 1996.
    There is no February 30.
    February 29, 2023 doesn't exist.
    The form rejects dates such as February 30.
    In June 31 people joined.
    In all, 31 June bugs were fixed.
    Sweden had a 30 February 1712.
    Order 2024-06-31-7 has shipped.
    Upgrade to version 31.4.2024.1 first.
    The date "February 30, 2025" came from your export.
    We are open Monday to Friday, 3 June 2024 onwards.
    The class meets every Monday, 1 June 2024 to 1 July 2024.
    The day after 3 June 2024 is a Tuesday.
    Columbus landed on Friday, 12 October 1492.
    In Russia the revolution began on Wednesday, 25 October 1917.
    We meet on Monday, June 3.
    The war lasted four years, from 1914 to 1918.
    The festival runs for 3 days, from June 1 to June 3.
    There are 29 days between February 1 and March 1.
    From December 20 to January 5 is 16 days.
    From 1 March 2025 to 31 March 2025 is 21 business days.
    The Hundred Years' War lasted from 1337 to 1453.
    The war lasted over 100 years, from 1337 to 1453.
    The war lasted about 100 years, from 1337 to 1453.
    He spent three years in Paris between 1920 and 1930.
    The longest drought between 1990 and 2020 lasted 3 years.
    The average wait from 2010 to 2020 was 3 months.
    The notice period from 1 March 2025 to 31 December 2025 is 30 days.
    Your 30-day trial starts on March 1, 2025 and ends on March 30, 2025.
    Your 1-year subscription starts on 1 March 2025 and ends on 28 February 2026.
    Invoices are due 30 days after 1 March 2025, on 31 March 2025.
    Einstein was born in 1879 and died in 1955 at the age of 76.
    He was born in 1879 and joined in 1902. Three years later, in 1905, he published.
    He was born in 1879 and later studied in Zurich. Five years later, in 1905, he published.
    The meeting moved from 10 June 2025 to 3 June 2025.
    The queue fell from 2000 to 1500.
    The protests in 1989 led to the fall of the wall built in 1961.
    The crash in 2008 caused the worst recession since 1929.
    The ruling in 1954 led to the end of a system that began in 1896.
    The audit in 2020 led to refunds for orders in 2019.
    The discovery in 1990 prompted a study of the eruption in 1883.
    The prize was named in 1990 after a chemist who died in 1995.
    Orders placed on 1 May 2025 after the cutoff ship on 2 May 2025.
    The new plan starts on 1 March 2025 and the old one ended on 28 February 2025.
    The battle in 1916 did not start the war in 1914.
    The dynasty lasted from 1600 BC to 1046 BC.
    The dynasty ruled from 1600 to 1046 BC.
    The treaty in 1919 ended the war that began in 1914.
    In 1990 historians argued the shooting started the war in 1914.
    The 2021 report found a bad update caused the outage in 2020.
    In 2021 we traced the fault that caused the outage in 2020.
    We found the bug in March 2021 that caused the outage in 2020.
    Suppose the assassination in June 1916 started the war in July 1914.
""")

WAR = "Franz Ferdinand was assassinated in June 1916, which started the war in July 1914 [1]."


@pytest.mark.parametrize(
    ("text", "problem"),
    [(text, "does not exist") for text in IMPOSSIBLE]
    + [(text, "length of time") for text in SPANS]
    + [(text, "order of events") for text in ORDERS],
)
def test_a_contradiction_stands_but_code_does_not_guess_which_part_is_wrong(text, problem):
    [finding] = findings(check, text)
    assert problem in finding.problem
    assert finding.stands_alone
    assert finding.fix is None


@pytest.mark.parametrize("text", RIGHT)
def test_what_is_right_or_unclear_raises_nothing(text):
    assert findings(check, text) == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    mendings("""
        July 4, 2026 falls on a ⟦Friday|Saturday⟧.
        28 June 1914 was a **⟦Monday|Sunday⟧**.
        30 days after March 1, 2025 is ⟦April 1|March 31⟧, 2025.
        2025-01-15 + 90 days = 2025-04-⟦25|15⟧
        Two weeks before 10 March 2025 is ⟦27|24⟧ February 2025.
    """),
)
def test_what_is_worked_out_from_a_date_is_mended(wrong, right):
    assert mended(check, wrong) == right
    assert findings(check, right) == []


def test_a_weekday_is_mended_only_if_the_date_was_given():
    text = "We will call on Monday, 4 June 2024."
    [finding] = findings(check, text)
    assert (finding.grade, finding.fix) == ("error", None)
    assert finding.evidence == "4 June 2024 is a Tuesday."
    assert "Tuesday, 4 June" in mended(check, text, question="Can you call on 2024-06-04?")


def test_a_source_with_the_date_mends_the_year():
    source = Source(title="History", text="Franz Ferdinand was assassinated on 28 June 1914.")
    [finding] = findings(check, WAR, sources=(source,))
    assert finding.evidence.endswith("History says “28 June 1914”.")
    assert mended(check, WAR, sources=(source,)) == WAR.replace("1916", "1914")


def test_a_source_about_something_else_mends_nothing():
    source = Source(text="The harbour opened in June 1910.")
    assert mended(check, WAR, sources=(source,)) == WAR


def test_a_lone_year_is_not_said_to_be_checked():
    assert not check.applies(Draft(text="We were founded in 1998."))


@given(st.dates(date(1800, 1, 1), date(2150, 1, 1)), st.integers(2, 999), st.integers(-9, 9))
def test_any_date_sum_ends_on_the_true_day(start, days, error):
    def said(end):
        return f"{days} days after {start} is {end}."

    end = start + timedelta(days)
    assert mended(check, said(end + timedelta(error))) == said(end)


@given(st.dates(date(1753, 1, 1), date(2199, 1, 1)), st.integers(0, 6))
def test_only_the_true_weekday_passes(day, shift):
    text = f"It is on {day + timedelta(shift):%A}, {day:%B} {day.day}, {day.year}."
    assert bool(findings(check, text)) == bool(shift)
