"""The words of a text that carry its claims."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from core.knowledge.terms import terms
from core.text.caching import remembered
from core.text.scripts import KANA_AND_HAN

# Words that a faithful answer adds freely: they join, hedge, frame or point at the sources.
_FILLER = """
able above accordingly according across actually addition additional additionally after afterward
again against all allow almost alone along already alternatively although always among amount
another answer anyone anything appear approach approximately around article ask aspect available
away back base based basic because become before begin below best better between both brief bring
call case certain characteristic characterize choose circumstance come common compare complete
conclusion consider consist contain context continue correct crucial currently depend describe
detail determine difference different directly discuss document documentation done down due during
each easy either else enable end enough ensure especially essential etc even every everything exact
exactly example explain explicitly fact factor feature few final find first follow found fourth
further furthermore gave general get give given go good got guide guideline hand happen help hence
highlight however ie eg important include indeed indicate information instance instead instruction
involve keep key kind know known last lead least less let like likely list ll look lot made main
make mean meanwhile mention method more moreover most necessary need never next no none nor not note
nothing now occur off offer often once one only option order other otherwise out outline over
overall own part particular passage per place point possible potential process proper provide
purpose put question rather really reason recommend refer regard relate relevant remember require
respectively result right said same say second see seem serve several show significant similar
simple simply since situation someone something sometimes source specific specify start state step
still suggest summarize summary sure take text therefore thing third though through throughout thus
time tip together toward try two three type typically under unfortunately unless until up upon us
use usually variety various via want way well whereas within without work yes yet cannot
effective effectively expect primarily situation condition yourself everyone afraid outside
可 以 能 会 您 也 都 就
"""
# Each line is read as one word.
_SYNONYMS = """
annual yearly year
month monthly
week weekly
day daily
buy bought purchase
pay paid payment
price cost fee charge
refund reimburse reimbursement repay
plan subscription tier
delete deletion remove removal erase
change modify edit alter adjust
select pick click press tap
maximum max limit cap
minimum min
administrator admin
employee staff worker
customer client
holiday vacation
ship shipment deliver delivery
send sent
fix repair resolve
problem issue trouble
large big larger bigger
small smaller little
fast quick quickly faster rapid
increase raise boost
decrease reduce reduction lower
improve enhance
create build built
store keep kept retain retention
contact reach
configure configuration setup
app application
photo picture image
child children kid
period window deadline
person people individual
"""
_HAN = re.compile(f"[{KANA_AND_HAN}]")
_PLURAL_OF_ACRONYM = re.compile(r"(?<=[A-Z]{2})s\b")
_STEM_LENGTH = 6


@remembered(256)  # each figure of a sentence asks for its words, and the question's
def words(text: str) -> tuple[str, ...]:
    """In order, each cut to a form that its inflections and synonyms share. Figures are none."""
    return tuple(filter(None, map(_as_word, terms(_PLURAL_OF_ACRONYM.sub("", text)))))


def weight(found: Iterable[str]) -> float:
    """How many words these are: a Chinese or Japanese word has about two characters."""
    return sum(0.5 if _HAN.match(word) else 1 for word in found)


@lru_cache(maxsize=10_000)
def _as_word(term: str) -> str:
    filler, synonyms = _tables()
    carries_a_claim = (term in synonyms or term not in filler) and _is_word(term)
    return synonyms.get(term, term)[:_STEM_LENGTH] if carries_a_claim else ""


def _is_word(term: str) -> bool:
    if _HAN.match(term):
        return len(term) == 1
    return len(term) > 1 and "_" not in term and not term[0].isdigit()


@cache
def _tables() -> tuple[frozenset[str], dict[str, str]]:
    groups = [terms(line) for line in _SYNONYMS.strip().splitlines()]
    return frozenset(terms(_FILLER)), {term: group[0] for group in groups for term in group}
