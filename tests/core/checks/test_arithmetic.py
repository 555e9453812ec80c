import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.arithmetic import check
from core.checks.draft import Draft
from core.knowledge.source import Source
from tests.core.checks.computed import findings, lines, mended, mendings

WRONG = mendings(r"""
    12 × $15 = ⟦$170|$180⟧
    Your total is 12 x $15 = ⟦$170|$180⟧ a month [1].
    **Total:** 12 × $15 = **⟦$170|$180⟧**
    - Seats: 12 × $15 = ⟦$170|$180⟧⏎- Support: $20
    12 seats × $15 per seat = ⟦$170|$180⟧.
    12 seats at $15 each comes to ⟦$170|$180⟧.
    12 seats at $15 each is ⟦$170|$180⟧ per month.
    If you buy 12 seats at $15 each, the total is ⟦$170|$180⟧.
    12 licences at $15 each will cost you ⟦$170|$180⟧.
    A 20% discount on $50 is ⟦$15|$10⟧.
    100 - 37 is ⟦73|63⟧.
    12 x 15 is ⟦170|180⟧.
    12 times 15 is ⟦170|180⟧.
    17 multiplied by 23 equals ⟦381|391⟧.
    The product of 17 and 23 is ⟦381|391⟧.
    The sum of 148 and 275 is ⟦413|423⟧.
    $1,200.50 + $99.50 = ⟦$1,400.00|$1,300.00⟧
    1.200,50 € + 99,50 € = ⟦1.400,00|1.300,00⟧ €
    3 × £19.99 = ⟦£58.97|£59.97⟧
    15% of $80 is ⟦$14|$12⟧.
    15% of 240 = ⟦32|36⟧
    $80 + 15% = ⟦$95|$92⟧
    20% off $50 is ⟦$45|$40⟧.
    45 / 60 = ⟦80|75⟧%
    45 / 60 × 100 = ⟦80|75⟧%
    45 out of 60 is ⟦80|75⟧%.
    We closed 45 of 60 tickets (⟦80|75⟧%).
    10 / 3 ≈ ⟦3.8|3.3⟧
    2^10 = ⟦1000|1024⟧
    7 - -7 * 4 = ⟦7 - 28 = -21|35⟧
    (3 + 4) × 2 = 7 × 2 = ⟦15|14⟧
    2.5 million × 4 = ⟦12|10⟧ million
    \(12 \times 15 = ⟦170|180⟧\)
    $$12 \times 15 = ⟦170|180⟧$$
    `12 × $15 = ⟦$170|$180⟧`
    12 × $15 = ⟦$170|$180⟧. So you pay ⟦$170|$180⟧ a month.
    12 × $15 = ⟦$170|$180⟧. With support, ⟦$170|$180⟧ + $20 = ⟦$190|$200⟧.
    The total is ⟦$170|$180⟧ (12 × $15).
    Total = 12 × $15⏎= ⟦$170|$180⟧
    5 miles is about ⟦12|8⟧ km.
    5 km = ⟦500|5000⟧ m
    100°C is ⟦180|212⟧°F.
    The limit is 2 GB (⟦200|2000⟧ MB).
    3 hours = ⟦150|180⟧ minutes
    There are ⟦2100|2220⟧ minutes in 37 hours.
    There are **⟦100|60⟧ minutes** in an hour.
    In 37 hours, there are ⟦2100|2220⟧ minutes.
    3 km contains ⟦300|3000⟧ metres.
""")

RIGHT = lines(r"""
    12 × $15 = $180, or $2,160 a year.
    10 / 3 = 3.33, and 2 / 3 = 0.67 or 2 / 3 = 0.66.
    $100 / 3 = $33.33 each.
    17 people / 4 per car = 5 cars
    3 + 4 = 7 × 2 = 14
    5 / 20 × 100 = 25%
    32 / 96 * 100% = 33.333...%
    $50 + 20% = $60
    $50 - 10% discount = $45
    $100 + 8% tax = $108
    $200 × 15% = $30
    1 hour + 30 minutes = 90 minutes
    4 × 30 minutes = 2 hours
    45 hours/week x 4 weeks = 180 hours
    40 hours a week × 52 weeks = 2,080 hours
    Since 2/5 is equal to 12.8 hectares, 1/5 is equal to 12.8/2 = 6.4 hectares.
    1/2 cup = 8 tablespoons
    1/4 = 15 minutes
    There are 2,220 minutes in 37 hours, and there are 8 hours in a day.
    There are 150 minutes in 2 hours and 30 minutes.
    There are 10 minutes in 2 hours of video that matter.
    We ran 5 minutes in 2 hours.
    Every 2 hours has 10 minutes set aside.
    3/4 of the class = 18 students
    6 / 1/2 = 12
    1-5 users = $50 a month
    2 adults + 1 child = 3 tickets
    Support is open 24/7 = 168 hours a week.
    A 2 x 4 is 8 feet long.
    1920 x 1080 = 2,073,600 pixels
    1920x1080 is 16:9.
    A /24 has 2^8 = 256 addresses, and 256 - 5 = 251 are usable.
    10.0.0.0/16 = 65,536 addresses
    Set retries=3 and timeout=30.
    2x + 3 = 7, so x = 2.
    x + 2 + 3 = 10
    3 + 4i = 5 in magnitude
    5! = 120, and 5! / 3 = 40.
    √16 + 2 = 6
    17 / 5 = 3 remainder 2
    17 // 5 = 3 and 17 % 5 = 2
    In binary, 1 + 1 = 10.
    9:30 + 45 minutes = 10:15
    11 pm + 3 hours = 2 am
    2 + 2 = 5 is wrong.
    You wrote 12 × $15 = $170, but it is $180.
    The invoice says "12 × $15 = $170".
    > 12 × $15 = $170
    If 2 + 2 = 5, anything follows.
    Is 12 × $15 = $170?
    12 × $15 = $170. That is incorrect.
    The invoice shows 12 × $15 = $170, which should be $180.
    ~~12 × $15 = $170~~ 12 × $15 = $180
    2 + 2 ≠ 5, and 2 + 2 != 5.
    ```python⏎assert 2 + 2 = 5⏎```
    Run `total = 2 + 2 = 5` first.
    In JavaScript, 0.1 + 0.2 = 0.30000000000000004.
    $1,000 × 1.05^10 ≈ $1,629
    1.5 × 10^3 = 1,500
    1.5e3 + 500 = 2,000
    $0.023 × 500 GB = $11.50
    730 hours × $0.0116 = $8.47
    3 million requests × $0.20 per million = $0.60
    5,000 requests × $0.40 per 1,000 requests = $2.00
    2 TB × $0.023 per GB = $47.10
    €100 × 1.08 = $108
    25 cents × 8 = $2
    12 × $15 = $180 - $20 discount = $160
    12 × $15 = $162 after the 10% discount.
    3 × $10 = $32.40 including tax.
    5 dimes + 3 nickels = 65 cents
    He has 3 * 25 = $0.75
    It takes 1 and 1/2 x 4 = 6 hours, or 2-1/2 x 2 = 5 miles.
    The total of x and 2*3 = 10
    He has 4 boxes of 6 + 2 = 26 eggs.
    $20 per hour for 3 hours + $10 = $70
    45 + 45 = 1 hour and 30 minutes
    2 hours 30 minutes + 15 minutes = 165 minutes
    1, 000 + 500 = 1, 500
    He lost 50 - 80 = $30, and $50 - $80 = ($30).
    10 x 10 = 100 m²
    $10,000 / 3 = $3,300
    Base: $100⏎+ 2 × $20 = $140
    $100⏎- $10 - $5⏎= $85
    March 3 - 2 × $10 = $20
    Office 365 × 10 users = $125
    RAID 5: 4 × 2 TB = 6 TB usable
    On the map, 1 inch = 10 miles.
    Buy 2 + get 1 = 3 items.
    Step 1 - 5 + 3 = 8
    Option 2 - 12 × $15 = $180
    Day 3: 4 + 4 = 8
    2024 - 1990 = 34 years
    2023-2024 = 12 months
    The score was 3-1 = a win.
    We closed 45 of 60 tickets (75%).
    We surveyed 45 of the 60 teams, and 80% agreed.
    1 GB = 1024 MB, or 1 GB = 1000 MB.
    5 miles (8 km) takes 1 hour (60 minutes).
    The walk is 5 km (45 minutes).
    6 feet 2 inches = 188 cm
    1 hour 30 minutes is 90 minutes.
    -40°C is -40°F.
    A rise of 2°C (3.6°F) is expected.
    It is 10°F (5.6°C) warmer than usual.
    One working day is 8 hours.
    A sprint of 2 weeks (10 days) is usual.
    3 days (24 hours) of training are included.
    The timeout for 1 GB is 30 seconds.
    The charge for 1 hour is 15 minutes of credit.
    The retention for 1 TB is 100 GB.
    A 1,000-foot (305 m) tower.
    The total is $180 (12 × $15).
    The total is $200 (12 × $15 plus support).
    The screen is 24 inches (1920 x 1080).
    Call 555-0100 (24/7).
    It costs $50 (2-3 days).
    You pay $45 (3 × $15) now.
""")


@pytest.mark.parametrize(("wrong", "right"), WRONG)
def test_a_wrong_result_is_mended_and_the_rest_is_kept(wrong, right):
    assert mended(check, wrong) == right
    assert findings(check, right) == []


@pytest.mark.parametrize("text", RIGHT)
def test_what_is_right_or_not_a_calculation_raises_nothing(text):
    assert findings(check, text) == []


def test_a_wrong_sum_is_a_proved_error_with_its_evidence():
    [finding] = findings(check, "For your team, 12 × $15 = $170 a month.")
    assert (finding.quote, finding.grade) == ("12 × $15 = $170", "error")
    assert finding.evidence == "12 × $15 is $180, not $170."


def test_a_figure_from_the_question_is_not_taken_for_the_wrong_result():
    text = "12 × $15 = $170. Your budget is $170."
    assert mended(check, text, question="I have $170.") == "12 × $15 = $180. Your budget is $170."


def test_a_result_is_not_changed_where_an_input_looks_mistyped():
    [finding] = findings(check, "You earn 8 × $55 = $440. After rent, $44 - $40 = $400 is left.")
    assert (finding.grade, finding.fix) == ("error", None)


def test_a_result_that_a_source_gives_is_not_changed():
    source = Source(text="Twelve seats cost $170.")
    [finding] = findings(check, "12 × $15 = $170 [1]", sources=(source,))
    assert (finding.grade, finding.fix) == ("error", None)


def test_a_result_is_not_changed_where_brackets_would_make_it_right():
    [finding] = findings(check, "The average is 10 + 20 / 2 = 15.")
    assert (finding.grade, finding.fix) == ("error", None)


def test_things_that_are_only_listed_are_a_weak_doubt():
    [finding] = findings(check, "2 adults + 1 child = $50")
    assert not finding.stands_alone
    assert finding.fix is None


@pytest.mark.parametrize("text", ["Refunds take 30 days.", "Set retries=3.", "No figures."])
def test_a_draft_without_a_calculation_is_not_said_to_be_checked(text):
    assert not check.applies(Draft(text=text))


@pytest.mark.parametrize("text", ["2 + 2 = 4", "5 miles is 8 km", "It is $180 (12 × $15)."])
def test_a_right_calculation_is_said_to_be_checked(text):
    assert check.applies(Draft(text=text))


def _joined(left, sign, right):
    value = {"+": left[1] + right[1], "-": left[1] - right[1], "×": left[1] * right[1]}[sign]
    return f"({left[0]} {sign} {right[0]})", value


_terms = st.recursive(
    st.integers(-999, 9999).map(lambda number: (f"{number:,}", number)),
    lambda inner: st.builds(_joined, inner, st.sampled_from("+-×"), inner),
    max_leaves=4,
)


@given(st.builds(_joined, _terms, st.sampled_from("+-×"), _terms), st.integers(-50, 50))
def test_any_whole_number_sum_ends_with_its_true_value(term, error):
    expression, value = term
    text = mended(check, f"We get {expression} = {value + error}.")
    assert text.replace(",", "") == f"We get {expression} = {value}.".replace(",", "")


@pytest.mark.parametrize("hedge", ["about", "approximately", "almost"])
@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [("20% off $49 is {} ${}.", 40, 30), ("26 miles is {} {} km.", 42, 60)],
)
def test_every_hedge_allows_rounding_and_no_more(hedge, text, right, wrong):
    assert findings(check, text.format(hedge, right)) == []
    assert findings(check, text.format(hedge, wrong))
