"""A cell's value as its number format shows it."""

import calendar
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|AM/PM|General|[#0?][#0?,.]*(?:E[+-]0+)?|\.[#0?]+|'
    r"y+|m+|d+|h+|s+|.",
    re.I,
)
_SECTIONS = re.compile(r';(?=(?:[^"]*"[^"]*")*[^"]*$)')
# Excel shows these in the order of whoever opens the file, so they are written unambiguously.
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_CURRENCY = ('"$"#,##0_);("$"#,##0)', '"$"#,##0.00_);("$"#,##0.00)')
_ACCOUNTING = ("#,##0_);(#,##0)", "#,##0.00_);(#,##0.00)")
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: _CURRENCY[0], 6: _CURRENCY[0],
    7: _CURRENCY[1], 8: _CURRENCY[1], 9: "0%", 10: "0.00%", 11: "0.00E+00", 15: "d-mmm-yy",
    16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
    22: "m/d/yy h:mm", 32: "h:mm", 33: "h:mm:ss", 37: _ACCOUNTING[0], 38: _ACCOUNTING[0],
    39: _ACCOUNTING[1], 40: _ACCOUNTING[1], 41: _ACCOUNTING[0], 42: _CURRENCY[0],
    43: _ACCOUNTING[1], 44: _CURRENCY[1], 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss",
    48: "0.0E+0", **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "mm-dd-yy"),
}  # fmt: skip
"""The formats that a workbook names by number alone."""
_LAST_DAY = 2_957_000


def displayed(number: str, pattern: str, *, from_1904: bool = False) -> str:
    """A stored number. Under the format of a date or a time, it counts days."""
    if pattern == "General" and number.isdecimal():
        return number
    try:
        value = float(number)
    except ValueError:
        return number  # An error, such as #N/A.
    units = _time_units(pattern)
    if not units or not abs(value) < _LAST_DAY:
        return shown(value, "General" if units else pattern)
    elapsed = timedelta(seconds=round(value * 86_400))
    if "[" in units:
        return shown(elapsed, pattern)
    if value < 0:
        return shown(value, "General")
    # Excel counts a 29 February 1900 that never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if value < 60 else 30)
    return shown(epoch + elapsed, pattern)


@lru_cache(maxsize=256)
def _time_units(pattern: str) -> str:
    tokens = _TOKEN.findall(_SECTIONS.split(pattern[:255])[0].lower())
    return "".join(token for token in tokens if re.fullmatch(r"[ymdhs]+|\[[hms]+\]", token))


def shown(value: object, number_format: str | None) -> str:
    pattern = (number_format or "General")[:255]
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), pattern)
    if isinstance(value, timedelta):
        return _duration(round(value.total_seconds()), pattern.lower())
    if isinstance(value, datetime) and pattern != "General":
        return _moment(value, _SECTIONS.split(_REGIONAL_DATES.get(pattern, pattern))[0])
    return str(value)


def _number(value: Decimal, pattern: str) -> str:
    if pattern in ("General", "@") or not value.is_finite() or re.search(r"\?/|\[[<>=]", pattern):
        return f"{value:f}"
    sections = _SECTIONS.split(pattern)
    index = 1 if value < 0 and sections[1:] else 2 if value == 0 and sections[2:] else 0
    tokens = _TOKEN.findall(sections[index])
    size = abs(value) * 100 ** tokens.count("%")
    slots = [token for token in tokens if re.match(r"\.?[#0?]|General", token)]
    digits = iter(_spread(size, slots) if len(slots) > 1 else [_digits(size, s) for s in slots])
    text = "".join(next(digits) if token in slots else _literal(token) for token in tokens).strip()
    coloured_only = index == 1 and not re.search(r"[-−(]", text)
    return f"-{text}" if value < 0 and (index == 0 or coloured_only) else text


def _spread(size: Decimal, slots: list[str]) -> list[str]:
    """Digits dealt into a pattern such as 000-0000, from the right."""
    rest = f"{size:.0f}".zfill(sum(slot.count("0") for slot in slots))
    parts: list[str] = []
    for slot in reversed(slots[1:]):
        parts.insert(0, rest[-len(slot) :])
        rest = rest[: -len(slot)]
    return [rest, *parts]


def _digits(size: Decimal, slot: str) -> str:
    if slot == "General":
        return f"{size:f}"
    mantissa, exponent, _ = slot.upper().partition("E")
    whole, _, fraction = mantissa.rstrip(",").partition(".")
    if exponent:
        return f"{float(size):.{len(fraction)}E}"
    size /= 1000 ** (len(mantissa) - len(mantissa.rstrip(",")))
    rounded = size.quantize(Decimal(10) ** -len(fraction), ROUND_HALF_UP, Context(prec=600))
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    if not size and "0" not in slot:
        return ""
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _duration(total: int, pattern: str) -> str:
    """The unit in brackets doesn't roll over, and each smaller one follows it."""
    minutes, seconds = divmod(abs(total), 60)
    if "[s" in pattern:
        parts = [abs(total)]
    else:
        parts = [minutes] if "[m" in pattern else list(divmod(minutes, 60))
        parts += [seconds] if ":s" in pattern else []
    return "-" * (total < 0) + ":".join([str(parts[0]), *(f"{part:02}" for part in parts[1:])])


def _moment(value: datetime, pattern: str) -> str:
    tokens = _TOKEN.findall(pattern)
    lower = [token.lower() for token in tokens]
    hour = (value.hour % 12 or 12) if "am/pm" in lower else value.hour
    month, weekday = calendar.month_name[value.month], calendar.day_name[value.weekday()]
    names = {
        "yyyy": f"{value.year}", "yy": f"{value.year % 100:02}", "mmm": month[:3], "mmmm": month,
        "ddd": weekday[:3], "dddd": weekday, "am/pm": "AM" if value.hour < 12 else "PM",
    }  # fmt: skip
    parts: list[str] = []
    for index, token in enumerate(lower):
        before = [each[0] for each in lower[:index] if each[0] in "ymdhs"][-1:]
        after = [each[0] for each in lower[index + 1 :] if each[0] in "ymdhs"][:1]
        m = value.minute if before == ["h"] or after == ["s"] else value.month
        number = {"m": m, "d": value.day, "h": hour, "s": value.second}.get(token[0])
        counted = None if number is None else f"{number:0{len(token)}}"
        parts.append(names.get(token) or counted or _literal(tokens[index]))
    return "".join(parts)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # A currency, before its locale's code.
    if token[0] in '"\\':
        return token[1:].removesuffix('"')
    return "" if token[0] in "[_*@" else token
