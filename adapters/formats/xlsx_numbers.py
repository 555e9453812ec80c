"""A cell's value as its number format shows it."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|AM/PM|General|[#0?][#0?,.]*(?:E[+-]0+)?|\.[#0?]+|'
    r"y+|m+|d+|h+|s+|.",
    re.I,
)
_SECTIONS = re.compile(r';(?=(?:[^"]*"[^"]*")*[^"]*$)')
# Excel shows these in the order of whoever opens the file, so they are written unambiguously.
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}


def shown(value: object, number_format: str | None) -> str:
    pattern = (number_format or "General")[:255]
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), pattern)
    if isinstance(value, timedelta):
        return _duration(round(value.total_seconds()), pattern.lower())
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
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
