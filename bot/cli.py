"""The command line. It declares the commands; bot/commands carries them out."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import RedraftError

app = typer.Typer(
    help="A Slack and Discord assistant that reviews its answer before it stands behind it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Within = Annotated[str | None, typer.Option("--collection", help="Only this collection.")]
DocumentsOnly = Annotated[
    bool, typer.Option("--documents-only", help="Decline what the documents don't cover.")
]


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to bind, instead of HOST.")] = None,
) -> None:
    """Run the web page, and Slack and Discord where their tokens are set."""
    from bot.commands import serve

    serve.run(host)


@app.command()
def ask(
    question: Annotated[str, typer.Argument(help="The question, or - to read it from a pipe.")],
    mode: Annotated[
        str | None, typer.Option(help="answer, explain, story, reply or yours.")
    ] = None,
    collection: Within = None,
    documents_only: DocumentsOnly = False,
    as_json: AsJson = False,
) -> None:
    """Answer one question. Exits 1 if the run fails."""
    from bot.commands import ask

    ask.run(question, mode, collection, documents_only=documents_only, as_json=as_json)


@app.command()
def index(
    path_or_url: Annotated[str, typer.Argument(help="A file, a folder or a docs site.")],
    collection: Annotated[str, typer.Option(help="The collection to put them in.")] = "default",
    base_url: Annotated[
        str | None, typer.Option(help="Where the folder's pages are published, for citations.")
    ] = None,
) -> None:
    """Add or refresh documents. Exits 1 if nothing could be read."""
    from bot.commands import documents

    documents.index(path_or_url, collection, base_url)


@app.command()
def sync() -> None:
    """Refresh DOCS_DIR and every source in redraft.toml once. Exits 1 if any of them fails."""
    from bot.commands import documents

    documents.sync()


@app.command()
def documents(collection: Within = None, as_json: AsJson = False) -> None:
    """List the collections and their documents."""
    from bot.commands import documents

    documents.show(collection, as_json=as_json)


@app.command()
def remove(
    path_or_url: Annotated[
        str | None, typer.Argument(help="A document as listed, or an indexed folder or site.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(help="Its collection. Alone: remove that whole collection.")
    ] = None,
) -> None:
    """Take documents out of the index. The files themselves stay."""
    from bot.commands import documents

    documents.remove(path_or_url, collection)


@app.command()
def search(
    query: str,
    collection: Within = None,
    limit: Annotated[int, typer.Option(min=1, max=50, help="How many passages.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show the passages that a question would be answered from."""
    from bot.commands import documents

    documents.search(query, collection, limit, as_json=as_json)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="The text to review, or - for a pipe.")],
    question: Annotated[str, typer.Option(help="The question that it answers.")] = "",
    source: Annotated[
        list[Path] | None, typer.Option(help="A file to hold it against, instead of the index.")
    ] = None,
    collection: Within = None,
    model: Annotated[bool, typer.Option(help="Ask the reviewer model too.")] = True,
    as_json: AsJson = False,
) -> None:
    """Review a text that a person wrote. Exits 1 if it needs revising."""
    from bot.commands import check

    check.run(file, question, source, collection, use_model=model, as_json=as_json)


@app.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="Questions and expected facts: CSV or JSON Lines.")],
    output: Annotated[
        Path | None, typer.Option(help="Each case's result. By default FILE.results.jsonl.")
    ] = None,
    fail_below: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 if a smaller share ends right.")
    ] = None,
    documents_only: DocumentsOnly = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start over, don't resume.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure first drafts against final answers on your own questions."""
    from bot.commands import evaluate

    evaluate.run(
        file, output, fail_below, documents_only=documents_only, fresh=fresh, as_json=as_json
    )


@app.command()
def doctor() -> None:
    """Try every setting for real, and say how to fix what is wrong. Exits 1 if anything is."""
    from bot.commands import doctor

    doctor.run()


@app.command()
def erase(
    person: Annotated[str, typer.Argument(help="Such as slack:U0123 or discord:456.")],
) -> None:
    """Delete one person's text, wherever it was copied."""
    from bot.commands import data

    data.erase(person)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A file that doesn't exist yet.")]) -> None:
    """Write a consistent copy of the database, also while `serve` runs."""
    from bot.commands import data

    data.backup(file)


def main() -> None:
    try:
        app(prog_name="redraft")
    except RedraftError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
