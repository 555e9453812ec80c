"""Chemical equations whose atoms don't balance."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from core.checks.chemistry.atoms import CHARGE, atoms, balance
from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence, own_words
from core.finding import Finding
from core.text.figures import written

_ARROW = re.compile(
    r"[-—–]{1,3}[(\[]?[a-z][a-z ,+/]{1,40}[)\]]?[-—–]{0,3}[>→]"
    r"|<?[-=—–]{1,4}>|[→⟶⇒⟹➔➜➝➞➡⇌⇄↔⟷⇋=]\ufe0f?"
    r"|\\(?:(?:long)?rightarrow|to|rightleftharpoons)\b"
    r"|\\xrightarrow\{.{0,60}?\}+|\byields\b"
)
_SPECIES = re.compile(
    r"(?<![\w.])(?P<count>(?:\d{1,2}/[1-9]|\d{1,3}(?:\.\d)?|½) ?)?"
    r"(?P<formula>(?:(?:\\(?:text|mathrm)\{)?[(\[]?[A-Z][a-z]?\}?"
    r"(?:[\d₀-₉·]|_\d|_\{\d+\}|</?sub>|[)\]](?=[\d₀-₉_A-Z]))*+){1,20}+(?:[²³⁴]?[⁺⁻])?)"
    r"(?!\w)(?: ?\([a-z][a-z ]{0,20}\)|[↑↓])?"
)
_ENERGY = (
    r"(?:(?:sun)?light(?: energy)?|(?:solar |heat )?energy|heat|photons"
    r"|chlorophyll|hν|\d+ ?kJ|(?:\d+ ?)?ATP)"
)
_PLUS = re.compile(rf"\s*+\+\s*+(?:{_ENERGY}\s*+\+\s*+)?", re.I)
_GAP = re.compile(rf"\s*+(?:\+\s*+{_ENERGY}\s*+|{_ENERGY}\s*+\+\s*+){{0,3}}", re.I)
_GOES_ON = re.compile(rf"\s*+\+(?!\s*+{_ENERGY})|[-^]\S", re.I)
_BEGAN_EARLIER = re.compile(r"(?<!energy)(?<!light)(?<!heat)\s\+\s*$|\w\+$|\b[nx] $", re.I)
_UNFINISHED = re.compile(
    r"unbalanced|skelet|not (?:yet )?balanced|n['’]t balanced|\bbalance (?:this|the following)",
    re.I,
)
_MAX_SPECIES = 12


class _Species(NamedTuple):
    match: re.Match[str]
    atoms: Counter[str]

    @property
    def amount(self) -> Fraction:
        return Fraction((self.match["count"] or "1").strip().replace("½", "1/2"))


class _Reaction(NamedTuple):
    sentence: Sentence
    left: list[_Species]
    right: list[_Species]

    @property
    def substances(self) -> frozenset[frozenset[tuple[str, int]]]:
        return frozenset(frozenset(each.atoms.items()) for each in self.left + self.right)

    @property
    def mismatches(self) -> list[str]:
        elements = dict.fromkeys(name for each in self.left + self.right for name in each.atoms)
        totals = {name: (_total(self.left, name), _total(self.right, name)) for name in elements}
        return [
            f"{name}: {written(left)} on the left, {written(right)} on the right"
            for name, (left, right) in totals.items()
            if left != right
        ]


def applies(draft: Draft) -> bool:
    # A reaction has three species or more, so one of its sides is a sum.
    return "+" in draft.text and any(_reactions(draft.text))


def find(draft: Draft) -> Iterator[Finding]:
    reactions = list(_reactions(draft.text))
    # A draft that shows how to balance an equation goes through unbalanced ones on its way.
    last_balanced = {r.substances: r.sentence.start for r in reactions if not r.mismatches}
    for reaction in reactions:
        sentence = reaction.sentence
        if not reaction.mismatches or last_balanced.get(reaction.substances, -1) >= sentence.start:
            continue
        if not _UNFINISHED.search(draft.text, max(0, sentence.start - 80), sentence.end):
            yield sentence.place(_unbalanced(reaction), draft.text)


def _reactions(text: str) -> Iterator[_Reaction]:
    for sentence in own_words(text):
        arrows = list(_ARROW.finditer(sentence.text))
        groups = _sums(sentence.text) if arrows else []
        for arrow in arrows:
            sides = _sides(sentence.text, arrow, groups)
            if sides and _is_chemistry(*sides):
                yield _Reaction(sentence, *sides)


def _sums(text: str) -> list[list[_Species]]:
    groups: list[list[_Species]] = []
    for match in _SPECIES.finditer(text):
        if counted := atoms(match["formula"]):
            if not groups or not _PLUS.fullmatch(text, groups[-1][-1].match.end(), match.start()):
                groups.append([])
            groups[-1].append(_Species(match, counted))
    return groups


def _sides(
    text: str, arrow: re.Match[str], groups: list[list[_Species]]
) -> tuple[list[_Species], list[_Species]] | None:
    left = next((g for g in reversed(groups) if g[-1].match.end() <= arrow.start()), None)
    right = next((g for g in groups if g[0].match.start() >= arrow.end()), None)
    if not left or not right:
        return None
    start = left[0].match.start()
    is_whole = (
        _GAP.fullmatch(text, left[-1].match.end(), arrow.start())
        and _GAP.fullmatch(text, arrow.end(), right[0].match.start())
        and not _BEGAN_EARLIER.search(text[max(0, start - 12) : start])
        and not _GOES_ON.match(text, right[-1].match.end())
    )
    return (left, right) if is_whole else None


def _is_chemistry(left: list[_Species], right: list[_Species]) -> bool:
    """ "S3 → SNS" and "B + C = F" spell elements, too."""
    before, after = ({name for each in side for name in each.atoms} for side in (left, right))
    species = left + right
    has_compound = any(len(each.atoms) > 1 and max(each.atoms.values()) > 1 for each in species)
    has_pair = any(re.search("[A-Z][a-z]", each.match["formula"]) for each in species)
    alike = before == after or (len(before & after) > 1 and bool({"O", "H"} & before & after))
    is_reaction = 2 < len(species) <= _MAX_SPECIES and len(before) > 1
    return is_reaction and alike and (has_compound or has_pair or "O" in before or "H" in before)


def _total(side: list[_Species], element: str) -> Fraction:
    return sum((each.amount * each.atoms[element] for each in side), Fraction(0))


def _unbalanced(reaction: _Reaction) -> Finding:
    text, species = reaction.sentence.text, reaction.left + reaction.right
    start, end = species[0].match.start(), species[-1].match.end()
    counts = balance([s.atoms for s in reaction.left], [s.atoms for s in reaction.right])
    fix = None
    if counts:
        space = " " if any((each.match["count"] or "").endswith(" ") for each in species) else ""
        fix, position = "", start
        for (match, _), count in zip(species, counts, strict=True):
            fix += text[position : match.start()] + (f"{count}{space}" if count > 1 else "")
            position = match.start("formula")
        fix += text[position:end]
    return Finding(
        check="chemistry",
        quote=text[start:end],
        start=start,
        problem="The equation is not balanced.",
        evidence="; ".join(reaction.mismatches).replace(CHARGE, "Charge") + ".",
        fix=fix,
        grade="error",
    )
