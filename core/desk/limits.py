"""How much one person, and everyone together, may ask."""

import math
from datetime import UTC, datetime

from core.assistant import Refused
from core.text.wording import counted
from core.value import Value

HOUR = 3600
DAY = 24 * HOUR


class Load(Value):
    """What has been used, across all workers, at the moment of a question."""

    asked_in_last_hour: tuple[float, ...] = ()
    """When this person asked, oldest first."""
    tokens_today: int = 0
    unfinished: int = 0
    unfinished_of_asker: int = 0


class Limits(Value):
    """Zero turns a limit off."""

    user_hourly: int
    daily_tokens: int
    unfinished: int

    def refusal(self, load: Load, now: float) -> Refused | None:
        if self.daily_tokens and load.tokens_today >= self.daily_tokens:
            return _come_back("Today's token budget is used up.", start_of_day(now) + DAY, now)
        if self.user_hourly and len(load.asked_in_last_hour) >= self.user_hourly:
            cause = (
                f"You have reached the limit of {counted(self.user_hourly, 'question')} an hour."
            )
            return _come_back(cause, load.asked_in_last_hour[-self.user_hourly] + HOUR, now)
        # Nobody gets more than half of the queue, so there is always room for somebody else.
        if (
            self.unfinished
            and max(load.unfinished, 2 * load.unfinished_of_asker) >= self.unfinished
        ):
            message = "Too many questions are waiting. Please try again in a few minutes."
            return Refused(kind="limit", message=message)
        return None


def start_of_day(now: float) -> float:
    """Midnight UTC."""
    return now - now % DAY


def _come_back(cause: str, when: float, now: float) -> Refused:
    minutes = max(math.ceil((when - now) / 60), 1)
    wait = counted(minutes, "minute") if minutes <= 90 else counted(math.ceil(minutes / 60), "hour")
    clock = datetime.fromtimestamp(math.ceil(when / 60) * 60, UTC).strftime("%H:%M")
    return Refused(kind="limit", message=f"{cause} Please try again in {wait} ({clock} UTC).")
