"""What code does to answers on its own: `python -m bench.damage DATA_FOLDER [--show]`.

The reviewer gives a bare pass and the reviser changes nothing, so every change is code's. It exits
with 1 if more than 1% of the sound answers are altered for a hosted model.
"""

import asyncio
import sys
from pathlib import Path

from bench.labelled import SETS, Replay, labelled
from core import ModelInfo, Reply, Request, Run
from core.text.editing import changes, without_citations

ALTERED_AT_MOST = 0.01


class Idle:
    def __init__(self, *, small: bool) -> None:
        self.info = ModelInfo(provider="idle", models={}, context_window=32_768, small=small)

    async def complete(self, request: Request) -> Reply:
        return Reply(text='{"decision": "pass"}' if request.role == "reviewer" else "{}")


def edits(answer: dict, run: Run) -> list[tuple[str, str]]:
    """An answer that only says that the sources are silent is a decline, and is not reviewed."""
    if not run.reviews:
        return []
    before, after = (without_citations(text).strip() for text in (answer["answer"], run.answer))
    return [(change.before, change.after) for change in changes(before, after)]


async def measure(answers: list[dict], *, small: bool, show: bool) -> float:
    print("For the embedded model:" if small else "For a hosted model:")
    shares = {}
    for faulty in (False, True):
        chosen = [answer for answer in answers if answer["faulty"] == faulty]
        runs = [await Replay(answer, Idle(small=small)).run(revisions=2) for answer in chosen]
        altered = {a["id"]: e for a, run in zip(chosen, runs, strict=True) if (e := edits(a, run))}
        flagged = sum(run.outcome == "unresolved" for run in runs)
        shares[faulty] = len(altered) / len(chosen)
        print(
            f"  of {len(chosen)} {'faulty' if faulty else 'sound'} answers, {len(altered)} altered "
            f"({shares[faulty]:.1%}) and {flagged} unresolved ({flagged / len(chosen):.1%})"
        )
        for name, changed in altered.items() if show and not faulty else ():
            print(f"    {name}: {changed}")
    return shares[False]


async def main(data: Path, *, show: bool) -> bool:
    answers = [answer for name in SETS for answer in labelled(data, name)]
    altered = await measure(answers, small=False, show=show)
    await measure(answers, small=True, show=False)
    return altered <= ALTERED_AT_MOST


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--show"]):
        sys.exit(__doc__)
    sys.exit(0 if asyncio.run(main(Path(sys.argv[1]), show="--show" in sys.argv)) else 1)
