"""MDX: Markdown without its imports, exports and components, whose text is kept."""

import re
from collections.abc import Iterator

from adapters.formats.content import Content
from adapters.formats.decoding import decode
from adapters.formats.markdown import blocks_of, split_front_matter

_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_SYNTAX = re.compile(
    rf"""
      (?P<code> ^[ \t]*(?P<fence>`{{3,}}+|~{{3,}}+) (?s:.*?) (?:^[ \t]*(?P=fence)|\Z)
              | (?P<ticks>`++) [^\n]+? (?P=ticks) )
    | (?:\A\n*+|(?<=\n\n)) (?:import\ (?=[^\n]*['"{{])|export\ (?=const|default|function|let|\{{))
      (?:{_BRACES}|[^\n]|\n(?!\n))*+
    | \{{/\* (?:(?!\*/|\{{/\*)(?s:.))*+ \*/\}}
    | \{{(?P<quote>['"]) (?P<literal>[^\n{{}}]*) (?P=quote)\}}
    | </? (?:[A-Z][\w.]*+|div|section|span(?![^<>]*\bid=))
      (?P<attributes>(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^<>"'{{])*+) >
    | </?>
    """,
    re.M | re.X,
)
_SHOWN = re.compile(r"""\b(?:title|label|caption|summary|header|description)=(["'])(.*?)\1""")


def read(data: bytes) -> Iterator[Content]:
    decoded = decode(data)
    title, body = split_front_matter(decoded.text)
    # MDX has no indented code, since a component's children are indented.
    blocks = blocks_of(_SYNTAX.sub(_kept, body), indented_code=False)
    yield Content(blocks, title=title, warnings=decoded.warnings)


def _kept(match: re.Match[str]) -> str:
    labels = [label for _, label in _SHOWN.findall(match["attributes"] or "")]
    return match["code"] or match["literal"] or "".join(f"\n\n{label}\n\n" for label in labels)
