"""HTML, without the navigation around its content."""

import re
from collections.abc import Iterator

from lxml import etree, html
from lxml.html import HtmlElement

from adapters.formats import confluence
from adapters.formats.content import NEEDS_SCRIPTS, Content
from adapters.formats.decoding import decode
from adapters.formats.html_blocks import HEADINGS, blocks_in
from adapters.formats.html_marks import spell_out
from core.knowledge.passages import Block, Heading, Prose

_MAIN = ("//*[@id='main-content']", "//main", "//*[@role='main']")
_LANDMARKS = {"navigation", "banner", "contentinfo", "search", "dialog", "complementary"}
_BOILERPLATE = re.compile(
    r"(?:(?:site|page|main|top|side|left|right|docs?)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|toc|pagination)"
    r"|breadcrumb-section|table[-_]of[-_]contents|toc-macro|sphinxsidebar|headerlink|hash-link"
    r"|skip-link|skip-to-content|cookie-(?:banner|consent|notice|bar)|page-metadata|linenos"
)
_MOUNT = (
    "//*[@id='app' or @id='root' or @id='__next' or @id='__nuxt' or @aria-busy='true']|//app-root"
)
_PLACEHOLDER = re.compile(
    r"^(?:\S+ ){0,4}\S*(?:…|\.\.\.)$|^(?:loading|please wait)\b(?: \w+){0,3}\W*$"
    r"|(?:enable|requires?|needs?|turn on|without) javascript|javascript (?:is|must be) ",
    re.I,
)
_PLACEHOLDER_CHARACTERS = 300


def read(data: bytes) -> Iterator[Content]:
    decoded = decode(data)
    yield content_of(parse(decoded.text), warnings=decoded.warnings)


def parse(text: str) -> HtmlElement:
    """HTML or Confluence's storage format, with its strikes, ticks and equations as text."""
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    if is_confluence := confluence.is_storage_format(text):
        text = confluence.as_html_syntax(text)
    root = etree.fromstring(text.encode(errors="replace").strip() or b"<p>", parser)
    if root is None:
        return html.Element("html")
    if is_confluence:
        confluence.rewrite(root)
    spell_out(root)
    return root


def blocks_of(text: str) -> list[Block]:
    """For HTML that is all content, such as an article's body."""
    return blocks_in(parse(text))


def unread_in(root: HtmlElement) -> tuple[str, ...]:
    """A warning for each kind of thing that a parsed page shows and its text can't."""
    return tuple(dict.fromkeys(map(str, root.xpath(".//@data-unread"))))


def main_of(root: HtmlElement) -> HtmlElement:
    return next((found[0] for path in _MAIN if len(found := root.xpath(path)) == 1), root)


def content_of(root: HtmlElement, *, warnings: tuple[str, ...] = ()) -> Content:
    """The page's main content. Removes navigation and other boilerplate from `root` itself."""
    title = " ".join((root.findtext("head/title") or "").split())
    main = main_of(root)
    has_scripts = root.xpath("boolean(//script[not(contains(@type, 'json'))])")
    outside = "" if main is root else " ".join(root.xpath("string(//h1)").split())
    for element in [each for each in main.iterdescendants() if _is_boilerplate(each, main is root)]:
        element.drop_tree()
    blocks = blocks_in(main)
    if has_scripts and _awaits_scripts(main, blocks):
        return Content((), left_out=NEEDS_SCRIPTS)
    first = next((block for block in blocks if isinstance(block, Heading)), None)
    if first and first.level == 1:
        title = first.text
    elif outside and title.startswith(outside):
        title = outside
    if root.get_element_by_id("title-text", None) is not None:
        title = title.partition(" : ")[2] or title  # Confluence puts the space's name first.
    return Content(blocks, title=title, warnings=(*warnings, *unread_in(main)))


def _awaits_scripts(main: HtmlElement, blocks: list[Block]) -> bool:
    """Whether all that the page says is what it shows until a script has drawn the rest."""
    body = [block for block in blocks if not isinstance(block, Heading)]
    texts = [block.text for block in body if isinstance(block, Prose)]
    if len(texts) < len(body) or sum(map(len, texts)) > _PLACEHOLDER_CHARACTERS:
        return False
    waiting = [text for text in texts if _PLACEHOLDER.search(text)]
    sentences = [text for text in texts if text not in waiting and re.search(r"[.!?。]|\d", text)]
    is_shell = main.xpath(_MOUNT) and not main.xpath(".//p | .//li")
    return not blocks or (bool(waiting or is_shell) and not sentences)


def _is_boilerplate(element: HtmlElement, whole_page: bool) -> bool:
    role = element.get("role")
    if element.tag == "nav" or role in _LANDMARKS:
        return True
    if element.tag in ("header", "footer", "aside") and whole_page:
        titled = element.tag == "header" and element.xpath(".//h1 and count(//h1) = 1")
        return not titled and not element.xpath("ancestor::article | ancestor::section")
    if element.get("hidden") == "" or re.search(r"display: *none", element.get("style", "")):
        return role not in ("tabpanel", "region")  # These open on a click.
    if element.tag in HEADINGS or element.tag in ("body", "section"):
        return False  # Their ids come from their words, and a section may be about pagination.
    names = element.get("class", "").lower().split()
    if not (len(element) and element[0].tag in HEADINGS and "section" in names):
        names.append(element.get("id", "").lower())
    return any(map(_BOILERPLATE.fullmatch, names)) and not element.xpath(".//article | .//main")
