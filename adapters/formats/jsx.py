"""Taking MDX's imports, exports and components out of Markdown, and keeping their text."""

import re

_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_SYNTAX = re.compile(
    rf"""
      (?P<code> ^[ \t]*(?P<fence>`{{3,}}+|~{{3,}}+) (?s:.*?) (?:^[ \t]*(?P=fence)|\Z)
              | (?P<ticks>`++) [^\n]+? (?P=ticks) )
    | (?:\A\n*+|(?<=\n\n)) (?:import\ (?=[^\n]*['"{{])|export\ (?=const|default|function|let|\{{))
      (?:{_BRACES}|[^\n]|\n(?!\n))*+
    | \{{/\* (?:(?!\*/|\{{/\*)(?s:.))*+ \*/\}}
    | \{{(?P<quote>['"]) (?P<literal>[^\n{{}}]*) (?P=quote)\}}
    | </? (?:[A-Z][\w.]*+|div|section)
      (?P<attributes>(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^<>"'{{])*+) >
    | < (?P<element>[a-z][a-z\d]*+) (?P<properties>\s(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^<>"'{{])*+) >
    | </?>
    """,
    re.M | re.X,
)
_SHOWN = re.compile(
    r"""\b(?:title|label|caption|summary|header|headline|description)=(["'])(.*?)\1"""
)
_BADGE = re.compile(r"<([A-Z][a-z]+) ?/>")  # Such as <Required />, which shows its own name.
_SCRIPTED = re.compile(rf"\s[\w-]+={_BRACES}")
_IMPORT = re.compile(r"""\s*import\s[^'"]*\sfrom\s['"]""")


def has_jsx(text: str) -> bool:
    """Docusaurus and others read `.md` files as MDX, so a file's suffix doesn't settle it."""
    if "import " not in text and "={" not in text:
        return False
    outside_code = (match[0] for match in _SYNTAX.finditer(text) if not match["code"])
    return any(_IMPORT.match(each) or _SCRIPTED.search(each) for each in outside_code)


def without_jsx(text: str) -> str:
    return _SYNTAX.sub(_kept, text)


def _kept(match: re.Match[str]) -> str:
    if match["element"]:
        style = ' style="text-decoration: line-through"' * ("line-through" in match[0])
        properties = " ".join(_SCRIPTED.sub("", match["properties"]).split())
        return f"<{match['element']}{style} {properties}>"
    if (badge := _BADGE.fullmatch(match[0])) and match.string[match.start() - 1] == " ":
        return f"({badge[1]})"
    labels = [label for _, label in _SHOWN.findall(match["attributes"] or "")]
    return match["code"] or match["literal"] or "".join(f"\n\n{label}\n\n" for label in labels)
