"""Finding the column names among a table's first rows, as people lay one out."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d){0,2}|\d\d?[./]\d\d?[./]\d{2,4}")
_MAX_FORM_ROWS = 20


@dataclass(frozen=True, slots=True)
class GridRow:
    number: int
    cells: Mapping[int, str]
    """The filled cells by column, so that a sparse sheet stays small."""
    strong: Set[int] = frozenset()
    """The columns whose cells stand out, as bold ones do."""

    @property
    def texts(self) -> list[str]:
        """With a merged cell's text only once."""
        return [text for text, _ in groupby(self.cells.values())]

    @property
    def stands_out(self) -> bool:
        return self.cells.keys() <= self.strong

    @property
    def is_labelled(self) -> bool:
        """Whether labels and values take turns, where a label stands out or ends in a colon."""
        columns = [next(run) for _, run in groupby(self.cells, self.cells.get)]
        turns = [True, False] * (len(columns) // 2)
        colons = [self.cells[column].endswith((":", "：")) for column in columns]
        return turns in (colons, [column in self.strong for column in columns])


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def form_length(lines: Sequence[GridRow]) -> int:
    """How many rows above a table are a form, such as an order's number and buyer. Usually none."""
    for index, line in enumerate(lines[:-1][:_MAX_FORM_ROWS]):
        form = [above for above in lines[:index] if len(above.texts) > 1]
        is_wordy = len(line.texts) > 1 and not any(map(is_figure, line.texts))
        if not form or not is_wordy or line.is_labelled:
            continue
        is_wider = len(line.texts) > max(len(above.texts) for above in form)
        is_set_off = lines[index - 1].number + 1 < line.number == lines[index + 1].number - 1
        if all(above.is_labelled for above in form) and (is_set_off or line.stands_out or is_wider):
            return index
        if not is_set_off or is_header(form) or any(len(above.texts) % 2 for above in form):
            continue
        below = {column for each in lines[index:] for column in each.cells}
        overhangs = len(form) == 1 and not form[0].cells.keys() <= below
        has_values = _has_digit(form[0].texts[1::2]) and not _has_digit(form[0].texts[::2])
        if line.stands_out or is_wider or overhangs or (has_values and not _has_digit(line.texts)):
            return index
    return 0


def header_index(lines: Sequence[GridRow]) -> int:
    """Titles and notes above a table are narrower than it is."""
    widths = [len(set(line.cells.values())) for line in lines]
    common = Counter(width for width in widths if width > 1)
    usual = max(common, key=lambda width: (common[width], width), default=1)
    for index, width in enumerate(widths[:-1]):
        stands_apart = lines[index + 1].number > lines[index].number + 1
        if width >= usual or (width > usual / 2 and not stands_apart and width > 1):
            return index
        if list(lines[index].cells) == list(lines[index + 1].cells)[1:]:
            return index  # Only the corner is empty.
    return 0


def is_header(lines: Sequence[GridRow]) -> bool:
    """Whether the first row plainly names columns: it stands out, or is words over figures."""
    first, *body = lines
    if first.stands_out and not all(line.stands_out for line in body):
        return True
    columns = ([line.cells[n] for line in body if n in line.cells] for n in first.cells)
    over_figures = any(column and all(map(_has_digit, column)) for column in columns)
    return over_figures and not _has_digit(first.texts)


def is_form(lines: Sequence[GridRow]) -> bool:
    """Whether each row has its own labels, so that no row names the columns."""
    rows = [line for line in lines if len(line.texts) > 1]
    labelled = sum(line.is_labelled for line in rows)
    return bool(rows) and rows[0].is_labelled and 2 * labelled > len(rows)


def are_notes(lines: Sequence[GridRow]) -> bool:
    """Whether these are lines of text in one column, of which the first is too long for a name."""
    is_long = len(lines[0].texts[0].split()) > 2
    return is_long and all(len(line.texts) == 1 for line in lines)


def holds_figures(line: GridRow) -> bool:
    """Years, dates and a run such as 1, 2, 3 can name columns. Other figures don't."""
    figures = [
        text for text in line.cells.values() if is_figure(text) and not _PERIOD.fullmatch(text)
    ]
    counting = len(figures) > 1 and figures == [str(n + 1) for n in range(len(figures))]
    ranges = all(re.search(r"\d ?[-–] ?\d|\+$|^[<>≤≥]", text) for text in figures)
    return not counting and not ranges and 2 * len(figures) >= len(line.cells)


def _has_digit(texts: Sequence[str]) -> bool:
    return any(re.search(r"\d", text) for text in texts)


def grouped_names(lines: Sequence[GridRow]) -> dict[int, str]:
    """Names under the names of groups, such as EU and US under both Fee and Tax."""
    if len(lines) < 3 or lines[1].number > lines[0].number + 1:
        return {}
    upper, lower, *body = lines
    groups = set(upper.cells.values())
    is_sparse = 1 < len(groups) < len(lower.cells) - 1 and upper.cells.keys() <= lower.cells.keys()
    repeats = len(set(lower.cells.values())) < len(lower.cells)
    recurs = any(line.cells.get(n) == name for line in body for n, name in lower.cells.items())
    if not is_sparse or recurs or holds_figures(lower) or min(upper.cells) == min(lower.cells):
        return {}
    if not (repeats or is_header([lower, *body])):
        return {}
    names, group = {}, ""
    for column, name in lower.cells.items():
        group = upper.cells.get(column, group)
        names[column] = f"{group} {name}"
    return names


def two_row_names(lines: Sequence[GridRow]) -> dict[int, str]:
    """A second row of names holds units, or divides names that span several columns."""
    if len(lines) < 3 or lines[1].number > lines[0].number + 1:
        return {}
    upper, lower, data = (line.cells for line in lines[:3])
    used = sorted({column for line in lines for column in line.cells})
    key = used[0]
    has_own_key = key in lower and lower[key] != upper.get(key)
    if has_own_key or key not in data or upper == lower or any(map(is_figure, lower.values())):
        return {}
    over_figures = all(len(unit) <= 12 and is_figure(data.get(n, "")) for n, unit in lower.items())
    if over_figures and key not in lower and lower.keys() <= upper.keys():
        units = {n: unit.strip("()[]-–") for n, unit in lower.items()}
        return {**upper, **{n: f"{upper[n]} ({unit})" for n, unit in units.items() if unit}}
    spread: list[str] = []
    for n in used:
        spread.append(upper.get(n) or "".join(spread[-1:]))
    if len(set(spread)) == len(spread):
        return {}
    return {
        n: " ".join(dict.fromkeys((name, lower.get(n, ""))))
        for n, name in zip(used, spread, strict=True)
    }
