"""Redraft's exceptions. A failure that a run expects is a value instead: see `core.model`."""


class RedraftError(Exception):
    """A fault whose message is one plain line for a person, with no secret in it."""


class SetupError(RedraftError):
    """A setting is wrong. The message names it and says how to fix it."""


class InputError(RedraftError):
    """What a command was given can't be used."""


class StorageError(RedraftError):
    """The database is out of reach, full or damaged."""


class ScanError(RedraftError):
    """A source could not be read to its end, so nothing may be deleted for it."""


class DeliveryError(RedraftError):
    """A chat platform did not take a message. Unless `permanent`, trying again may work."""

    def __init__(self, reason: str, *, permanent: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(reason)
        self.permanent = permanent
        self.retry_after = retry_after
