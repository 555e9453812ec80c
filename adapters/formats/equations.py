"""An equation on one line, such as `(a+b)/2`, from Office Math or MathML."""

import re
from typing import Any

_Element = Any
_LAYOUTS = {
    "f": "{}/{}", "sSup": "{}^{}", "sSub": "{}_{}", "sSubSup": "{}_{}^{}", "sPre": "_{}^{} {}",
    "limLow": "{}_{}", "limUpp": "{}^{}", "func": "{} {}",
    "mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})",
    "munder": "{}_{}", "mover": "{}^{}", "munderover": "{}_{}^{}",
}  # fmt: skip
_SEPARATORS = {
    "m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "; ", "mtable": "; ", "mtr": ", ",
}  # fmt: skip
_TEXTS = {"t", "mi", "mn", "mo", "ms", "mtext"}
_UNSEEN = ("Pr", "annotation", "annotation-xml", "del", "phant", "mphantom")
_FRACTIONS = ("f", "mfrac")


def linear(element: _Element) -> str:
    tag = _tag(element)
    if tag in _TEXTS:
        return re.sub("[\u2061-\u2064]", "", element.text or "")  # Invisible operators.
    children = [child for child in element if not _tag(child).endswith(_UNSEEN)]
    parts = [linear(child) for child in children]
    if tag in _LAYOUTS and len(parts) == _LAYOUTS[tag].count("{}"):
        if _setting(element, "type", "") == "noBar":
            return " over ".join(parts)
        return _LAYOUTS[tag].format(*map(_grouped, parts))
    match tag, parts:
        case "rad", [degree, base] if degree:
            return f"{_grouped(base)}^(1/{_grouped(degree)})"
        case "rad" | "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "nary", [low, high, body]:
            limits = (f"{sign}{_grouped(x)}" for sign, x in (("_", low), ("^", high)) if x)
            return f"{_setting(element, 'chr', '∫')}{''.join(limits)} {body}"
        case "d" | "mfenced", _:
            inside = _setting(element, "sepChr", ",").join(parts)
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "acc" | "bar", [base]:
            return base + _setting(element, "chr", "\u0302" if tag == "acc" else "\u0305")
    return _SEPARATORS[tag].join(parts) if tag in _SEPARATORS else _in_a_row(children, parts)


def _in_a_row(children: list[_Element], parts: list[str]) -> str:
    """A space keeps 2½ from reading as 21/2, and 2² 3 as 2^23."""
    text, after_layout = "", False
    for child, part in zip(children, parts, strict=True):
        touches = text[-1:].isalnum() and part[:1].isalnum()
        text += " " * (touches and (after_layout or _tag(child) in _FRACTIONS)) + part
        after_layout = _tag(child) in _LAYOUTS
    return text


def _grouped(text: str) -> str:
    is_one_term = re.fullmatch(r"[-−]?(?:[\d.,]*|[^\W\d]+|.)|\([^()]*\)", text)
    return text if is_one_term else f"({text})"


def _setting(element: _Element, name: str, default: str) -> str:
    found = element.find(f"{{*}}{_tag(element)}Pr/{{*}}{name}")
    return default if found is None else "".join(found.attrib.values())


def _tag(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]
