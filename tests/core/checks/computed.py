"""What the tests of the computing checks share."""

from core.checks.draft import Draft
from core.text.editing import apply_fixes


def lines(block):
    """One case a line; `⏎` is a line break within a case."""
    return [line.strip().replace("⏎", "\n") for line in block.strip().splitlines()]


def mendings(block):
    """Cases such as `2 + 2 = ⟦5|4⟧`, each as the wrong text and the right one."""
    cases = []
    for line in lines(block):
        wrong = right = ""
        while "⟦" in line:
            kept, _, rest = line.partition("⟦")
            change, _, line = rest.partition("⟧")
            old, _, new = change.partition("|")
            wrong, right = wrong + kept + old, right + kept + new
        cases.append((wrong + line, right + line))
    return cases


def findings(check, text, **context):
    """The check's findings, each of which must quote the draft exactly."""
    draft = Draft(text=text, **context)
    found = list(check.find(draft))
    for finding in found:
        assert finding.quote
        assert text.startswith(finding.quote, finding.start)
        assert finding.evidence
        assert finding.fix != finding.quote
    assert not found or check.applies(draft)
    return found


def mended(check, text, **context):
    standing = [finding for finding in findings(check, text, **context) if finding.stands_alone]
    return apply_fixes(text, standing)[0]
