"""`redraft erase` and `redraft backup`."""

from pathlib import Path

from adapters.storage import retention
from adapters.storage.backup import back_up
from adapters.storage.schema import migrate
from bot.commands.start import start
from bot.platforms import PLATFORMS
from bot.wiring import existing_database
from core.errors import InputError
from core.text.wording import counted


def erase(person: str) -> None:
    from adapters.engine.dbos import erase_records

    name, _, user = person.partition(":")
    if name not in PLATFORMS or not PLATFORMS[name].is_id(user):
        examples = " or ".join(f"{each.name}:{each.example_id}" for each in PLATFORMS.values())
        raise InputError(f"Name the person by platform and id, such as {examples}.")
    with existing_database(start()) as database:
        migrate(database)
        # The engine's copies go first too: if that fails, the runs are still there to be found.
        erase_records(database, retention.runs_with_words_of(database, person))
        erased = retention.erase(database, person)
        erase_records(database, erased)
    print(f"Erased {counted(len(erased), 'run')} that held words of {person}.")


def backup(file: Path) -> None:
    with existing_database(start()) as database:
        back_up(database, file)
    print(f"Wrote {file}.")
