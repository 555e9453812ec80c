"""Writing into a page's text what a browser shows by other means: strikes, ticks and equations."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from adapters.formats.equations import linear
from adapters.formats.marks import TICKS, script_mark, struck
from adapters.formats.symbols import drawn

_RULE = re.compile(r"(?:\A|(?<=[{}]))([^{}]++)\{([^{}]*+)\}")
_STEP = re.compile(r"(>?) *([a-z][a-z\d]*|(?=[.#]))((?:[.#][\w-]+)*) *")
_STRIKE = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.I)
_RAISE = re.compile(r"vertical-align\s*:\s*super", re.I)
_FONT = re.compile(r"""font-family\s*:\s*["']?([\w ]+)""", re.I)
_CONTENT = re.compile(r"""content\s*:\s*["'](?:\\([\da-f]{4})|([^"'\\]))""", re.I)
_STRUCK_CLASS = re.compile(r"line-through|\b(?:strike(?:-?through|out)?|struck)(?!\S)")
_RAISED_CLASSES = {"sup", "superscript", "align-super"}
_ICON_NAMES = (
    ("[ ]", r"checkbox-(?:off|unchecked)|unchecked|check-box-outline-blank|fa-square(?:-o)?(?!-)"),
    ("[x]", r"checkbox-(?:on|checked)|check-square|square-check|check-box"),
    (
        "✗",
        r"times|xmark|(?<=-)x|x(?=[-.])|cross|close|cancel|no|ban|(?:un|not-)(?:available|supported|included)",
    ),
    ("✓", r"check(?:mark|ed|2)?|tick|done|yes|available|supported|included"),
    ("–", r"minus|dash"),
)
# An address's folders, and classes for layout, such as "no-print" and "gap-x-2".
_NOT_A_NAME = re.compile(r"data:\S*|\S*/|\bno-\S*|\bx-(?!circle|lg|mark|square)\S*")
_ICONS = ("svg", "img", "i", "span", "div", "em", "td")
_MAX_RULES = 200


def spell_out(root: HtmlElement) -> None:
    _apply_style_sheets(root)
    for math in list(root.iter("math")):
        _replace(math, linear(math))
    struck_out: list[HtmlElement] = []
    for element in list(root.iter("*")):
        if element.attrib or element.tag == "svg":
            _draw(element)
            font = _FONT.search(element.get("style", ""))
            if element.text:
                element.text = drawn(element.text, font[1] if font else element.get("face", ""))
        if element.tag in ("sup", "sub") or _is_raised(element):
            rise = -1 if element.tag == "sub" else 1
            mark = script_mark(_text_before(element), element.text_content(), rise)
            element.text = mark + (element.text or "")
        if _is_struck(element) and not any(map(_is_struck, element.iterancestors())):
            struck_out.append(element)
    for outermost in struck_out:
        for element in outermost.iter():
            element.text = element.text and struck(element.text)
            if element is not outermost:
                element.tail = element.tail and struck(element.tail)


def _apply_style_sheets(root: HtmlElement) -> None:
    """Copies the page's own rules for strikes, superscripts and ticks to their elements."""
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", "".join(root.xpath("//style/text()")))
    rules = [
        (selector.strip(), style)
        for selectors, style in _RULE.findall(sheet)
        if _STRIKE.search(style) or _RAISE.search(style) or _drawn_tick(style)
        for selector in selectors.split(",")
    ]
    for selector, style in rules[:_MAX_RULES]:
        for element in _selected(root, re.sub(r"::?(?:before|after)$", "", selector)):
            if tick := _drawn_tick(style):
                element.set("data-tick", tick)
            else:
                element.set("style", f"{element.get('style', '')};{style}")


def _drawn_tick(style: str) -> str:
    match = _CONTENT.search(style)
    character = (match[2] or chr(int(match[1], 16))) if match else ""
    return character if character in TICKS else ""


def _selected(root: HtmlElement, selector: str) -> Iterator[HtmlElement]:
    """Understands tags, classes, ids and nesting. Any other selector matches nothing."""
    if not selector or _STEP.sub("", selector):
        return
    path = ""
    for child, tag, names in _STEP.findall(selector):
        path += f"{'/' if child else '//'}{tag or '*'}"
        for sign, name in re.findall(r"([.#])([\w-]+)", names):
            attribute = "@class" if sign == "." else "@id"
            path += f"[contains(concat(' ', normalize-space({attribute}), ' '), ' {name} ')]"
    yield from root.xpath(path)


def _is_raised(element: HtmlElement) -> bool:
    classes = element.get("class", "").split()
    styled = _RAISE.search(element.get("style", "")) or _RAISED_CLASSES.intersection(classes)
    return bool(styled) and element.find(".//sup") is None


def _is_struck(element: HtmlElement) -> bool:
    classes = element.get("class", "")
    if "to-do-children-checked" in classes:
        return False  # Notion strikes an item to say that it is done, not that it is withdrawn.
    styled = _STRIKE.search(element.get("style", "")) or _STRUCK_CLASS.search(classes)
    return element.tag in ("del", "s", "strike") or bool(styled)


def _draw(element: HtmlElement) -> None:
    classes = element.get("class", "").split()
    if "katex-html" in classes:  # A second copy of the equation, laid out by style alone.
        _replace(element, "")
    elif (is_ticked := _is_ticked(element)) is not None:
        _prefix(element, "[x]" if is_ticked else "[ ]")
    elif element.tag == "time" and not element.text_content().strip():
        element.text = element.get("datetime")
    elif tick := element.get("data-tick"):
        _prefix(element, tick)
    elif element.tag in _ICONS and (meaning := _icon(element)):
        _replace(element, f" {meaning} ")


def _is_ticked(element: HtmlElement) -> bool | None:
    """None for what isn't a checkbox, or leaves it to one inside."""
    if element.tag == "input":
        is_box = element.get("type", "").lower() in ("checkbox", "radio")
        # Themes work their menus and tabs with boxes that are never shown.
        is_switch = re.search(
            r"toggle|tabbed|\btabs?\b", " ".join(map(str, element.xpath("@class|@id|@name")))
        )
        return "checked" in element.attrib if is_box and not is_switch else None
    state = element.get("aria-checked") or element.get("data-checked")
    if element.tag == "li" and state is None:
        classes = element.get("class", "").split()
        if {"checked", "unchecked"} & {*classes} or "data-inline-task-id" in element.attrib:
            state = str("checked" in classes)
    if state is None or element.xpath(".//input"):
        return None
    return state.lower() == "true"


def _icon(element: HtmlElement) -> str:
    """What a picture without words says, by its label or else its name."""
    words = element.text_content().strip()
    is_ligature = re.search(r"material-(?:icons|symbols)", element.get("class", ""))
    if element.tag != "svg" and (len(element) or (words and not is_ligature)):
        return ""
    if element.get("alt") or element.xpath("ancestor::a | ancestor::button | ancestor::svg"):
        return ""
    holder = next(element.iterancestors("td", "li"), element)
    beside = holder.text_content().replace(words, "").strip()
    is_whole_cell = holder.tag == "td" and not beside
    label = element.xpath("string(@aria-label | @title | title)").strip()
    if label and (holder.tag in ("td", "li") or element.get("role") == "img"):
        return str(label)
    names = " ".join([words, *element.xpath("@class | @data-icon | @src | use/@*")])
    names = _NOT_A_NAME.sub("", names.lower())
    for meaning, pattern in _ICON_NAMES:
        is_plain = meaning != "–" or is_whole_cell
        in_place = holder.tag in ("td", "li") or "checkbox" in names or "fa-" in names
        if is_plain and in_place and re.search(rf"\b(?:{pattern})\b", names.replace("_", "-")):
            return meaning
    if is_whole_cell and element.tag in ("svg", "img", "i") and element.get("alt") is None:
        element.set("data-unread", "a table has pictures without labels, which read as [picture]")
        return "[picture]"
    return ""


def _prefix(element: HtmlElement, mark: str) -> None:
    first = element[0] if len(element) and not (element.text or "").strip() else element
    target = first if first.tag == "p" else element
    target.text = f" {mark} {target.text or ''}"


def _replace(element: HtmlElement, text: str) -> None:
    element[:] = []
    element.text = text
    element.tag = element.tag if element.tag in ("td", "math") else "span"


def _text_before(element: HtmlElement) -> str:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return previous.tail or previous.text_content()
    return "" if parent is None else parent.text or ""
