"""reStructuredText, also as Sphinx extends it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from docutils.parsers.rst import Directive, directives, languages

from adapters.formats import text
from adapters.formats.content import Content
from adapters.formats.decoding import decode
from adapters.formats.html import blocks_of
from adapters.formats.marks import struck

_SETTINGS = {
    "file_insertion_enabled": False,  # Or a page could include any file of this machine.
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "strip_comments": True,
    "strip_elements_with_classes": ["contents"],
    "line_length_limit": 1_000_000,
    "traceback": True,
}
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "math"}
_WITHOUT_TEXT = {"toctree", "index", "highlight", "literalinclude", "currentmodule", "module"}
# The time that docutils takes grows with the square of a paragraph's marks.
_MARK = re.compile(r"[*`]+|\|\w|_\b")
_MAX_MARKS = 2000
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?(.*?)(?:\s*<[^<>]*>)?`", re.S)
_STRIKE_ROLE = re.compile(r":(?:strike\w*|del):")
"""A Sphinx project defines these outside its pages."""


class _Lenient(Directive):
    """Stands in for Sphinx's directives, whose text docutils would drop as an error."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        if self.name in _WITHOUT_TEXT:
            return []
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        after = self.content[1 if argument else 0 :]
        rest = list(dropwhile(lambda line: re.match(r":[\w-]+:( |$)", line), after))
        if self.name in _CODE and rest:
            return [nodes.literal_block(text="\n".join(rest))]
        box = nodes.container()
        if argument:
            shown = self.name.startswith(("version", "deprecated"))
            box += nodes.paragraph(text=f"{self.name} {argument}" if shown else argument)
        self.state.nested_parse(after[len(after) - len(rest) :], self.content_offset, box)
        return [box]


def read(data: bytes) -> Iterator[Content]:
    decoded = decode(data)
    if any(len(_MARK.findall(each)) > _MAX_MARKS for each in re.split(r"\n *\n", decoded.text)):
        warning = "a paragraph has too much markup to parse, so the page was read as plain text"
        yield from (replace(c, warnings=(*c.warnings, warning)) for c in text.read(data))
        return
    standard = languages.get_language("en").directives
    for name in {name.lower() for name in re.findall(r"\.\. ([\w:.-]+?):: ?", decoded.text)}:
        if name in _CODE or name not in standard:
            directives.register_directive(name, _Lenient)
    tree = publish_doctree(
        decoded.text, settings_overrides={**_SETTINGS, "report_level": 2, "warning_stream": False}
    )
    _drop_parse_errors(tree)
    page = publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)
    yield Content(blocks_of(page.decode()), warnings=decoded.warnings)


def _drop_parse_errors(tree: nodes.document) -> None:
    """Keeps the words of what docutils could not parse, and none of its complaints."""
    for problem in list(tree.findall(nodes.problematic)):
        words = _ROLE.sub(r"\1", problem.astext())
        is_struck = _STRIKE_ROLE.match(problem.astext())
        problem.parent.replace(problem, nodes.Text(struck(words) if is_struck else words))
    for message in list(tree.findall(nodes.system_message)):
        quoted = message.findall(nodes.literal_block) if message["level"] > 2 else ()
        message.parent.replace(message, list(quoted))
