"""What the writer may reply besides a draft: its prompt offers these keys, and no others count."""

from core.case import Case

MOST_LOOKUPS = 2
"""How often the writer may look again."""


def offers(case: Case, rounds: int) -> frozenset[str]:
    """`rounds` is how often it has looked again. core/prompts/writing.py explains each key."""
    if case.is_small or case.transforms:
        return frozenset()
    earlier, decides = case.question.earlier, case.writer_decides
    is_asked = decides and not case.question.uninvited
    may_add = earlier and decides and not case.mode.for_customer
    keys = {
        "disputed": earlier and not (rounds or case.disputed or case.is_general),
        "reply": case.may_turn_to_a_reply and (decides or earlier),
        "search": decides and rounds < MOST_LOOKUPS,
        "decline": decides,
        "small_talk": decides and not is_asked,
        "ask": is_asked,
        "general": is_asked and not case.needs_sources,
        "rework": is_asked and not (rounds or case.mode.for_customer),
        "unanswered": decides,
        "was_wrong": case.disputed,
        "given": (case.may_hold_instructions or may_add) and not case.disputed,
        "edit": earlier and case.mode.rules.min_words,
        "articles": case.holds_only_the_question,
    }
    return frozenset(key for key, is_offered in keys.items() if is_offered)
