"""Confluence's storage format, whose `ac:` and `ri:` elements are rewritten as plain HTML."""

import re
from html import escape

from lxml.html import Element, HtmlElement

_XML_ONLY = re.compile(
    r"<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)"
    r"""|<(?P<tag>(?:ac|ri):[\w-]++|time)(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'/])*+)/>""",
    re.S,
)
_TAGS = {
    "ac:task-list": "ul", "ac:task": "li", "ac:layout-cell": "div", "ac:rich-text-body": "div",
    "ac:plain-text-body": "pre", "ac:adf-content": "div", "ac:caption": "div",
}  # fmt: skip
_UNSEEN = (
    "ac:parameter", "ac:placeholder", "ac:task-id", "ac:task-uuid", "ac:task-status",
    "ac:adf-attribute",
)  # fmt: skip
_TARGETS = (
    "ri:content-title", "ri:filename", "ri:value", "ri:space-key", "ri:shortcut-parameter",
)  # fmt: skip
_PANELS = ("info", "note", "tip", "warning")
_NAVIGATION = ("toc", "anchor", "children", "pagetree", "livesearch", "recently-updated")
_FOR_SOME_READERS = ("show-if", "show-to", "hide-if", "hide-from")
_EMOTICONS = {"tick": "✓", "cross": "✗", "warning": "⚠", "plus": "+", "minus": "−"}


def is_storage_format(text: str) -> bool:
    return re.search(r"<(?:ac|ri):\w|<time [^<>]*/>", text) is not None


def as_html_syntax(text: str) -> str:
    """An HTML parser drops CDATA, and doesn't close `<ri:page />`."""
    return _XML_ONLY.sub(
        lambda m: f"<{m['tag']}{m['attributes']}></{m['tag']}>" if m["tag"] else escape(m["text"]),
        text,
    )


def rewrite(root: HtmlElement) -> None:
    """Innermost first, so that a macro finds the links in its parameters already spelled out."""
    for element in reversed(list(root.iter())):
        match element.tag:
            case "ac:structured-macro" | "ac:macro":
                _macro(element)
            case "ac:link" if not element.text_content().strip():
                element.text = _target(element) or element.get("ac:anchor", "")
            case "ac:image":
                element.text = f" {element.get('ac:alt') or element.get('ac:title', '')} "
            case "ac:emoticon":
                name = element.get("ac:name", "")
                element.text = _EMOTICONS.get(name) or element.get("ac:emoji-fallback", f":{name}:")
            case "ac:task":
                is_done = any(
                    child.tag == "ac:task-status" and child.text_content().strip() == "complete"
                    for child in element
                )
                element.text = "[x] " if is_done else "[ ] "
            case "ac:adf-fallback" if element.xpath("../*//*[name()='ac:adf-content']"):
                element.drop_tree()  # It repeats that content.
    for element in list(root.iter()):
        if element.tag in _UNSEEN:
            element.drop_tree()
        elif element.tag in _TAGS:
            element.tag = _TAGS[str(element.tag)]


def _macro(macro: HtmlElement) -> None:
    name = macro.get("ac:name", "")
    parameters = {
        child.get("ac:name", ""): child.text_content().strip() or _target(child)
        for child in macro
        if child.tag == "ac:parameter"
    }
    bodies = [child for child in macro if str(child.tag).endswith("-body")]
    title = parameters.get("title", "")
    if name in _FOR_SOME_READERS:
        macro[:] = []
        macro.set("data-unread", f'the macro "{name}" is for some readers only, and was left out')
    elif bodies:
        bodies[0].set("class", f"language-{parameters.get('language', '')}")
        label = Element("p")
        label.text = f"{name.title()}: {title}" if name in _PANELS else title
        macro.insert(0, label)
        if parameters.get("hidden") == "true":
            macro.drop_tree()
    elif name == "status":
        macro.text = f" {title or parameters.get('colour', '')} "
    elif name == "jira" and "key" in parameters:
        macro.text = parameters["key"]
    elif name not in _NAVIGATION:  # Confluence fills these in as it shows the page.
        subject = next(filter(None, map(parameters.get, ("", "name", "url", "user"))), title)
        macro.text = f" [{' '.join(filter(None, (name, subject)))}: not read] "
        macro.set("data-unread", f'the content of the macro "{name}" is not stored in the page')


def _target(element: HtmlElement) -> str:
    """A mention usually holds only an account's id, which would tell a reader nothing."""
    for resource in element.iterdescendants():
        if resource.tag == "ri:user":
            return f"@{resource.get('ri:username', 'someone')}"
        if name := next(filter(None, map(resource.get, _TARGETS)), ""):
            return name
    return ""
