"""The connectors against Backlot, an emulator by others, installed in BACKLOT_DIR."""

import json
import os
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("BACKLOT_DIR" not in os.environ, reason="BACKLOT_DIR is not set"),
]

_SERVE = """
import backlot.server, json, sys
backlot.server._LOCAL_HEALTH_ATTEMPTS = 900  # Its own ten seconds are too few on a busy machine.
with backlot.serve(json.loads(input()), telemetry=False) as server:
    print(json.dumps([server.base_url, server.token]), flush=True)
    sys.stdin.read()
"""
_DATA_SOURCES = {"property": "object", "value": "data_source"}
REFUNDS = "Annual plans are refunded within 30 days."


def record(source_type, title, content=REFUNDS, **fields):
    times = {"created": "2026-03-01T10:00:00Z", "updated": "2026-03-09T10:00:00Z"}
    about = {"source_type": source_type, "title": title, "content": content}
    who = {"author_email": "ada@example.com", "visibility": "public"}
    return about | times | who | {"doc_id": f"{source_type}-{title}"} | fields


RECORDS = [
    record("confluence", "Refunds", space="handbook"),
    *(record("confluence", f"Page {n}", f"Filler {n}.", space="handbook") for n in range(120)),
    record("confluence", "Pay", "Wages.", space="handbook", visibility="private"),
    record("confluence", "Bonus", "Wages too.", space="handbook", parent="confluence-Pay"),
    record("notion", "Handbook", "Start here.", teamspace="all"),
    record("notion", "Refunds", teamspace="all", parent="notion-Handbook"),
    record("notion", "Plans", "Prices.", teamspace="all", subtype="database"),
    record(
        "notion", "Pro", "A row.", teamspace="all", parent="notion-Plans", properties={"Seats": 12}
    ),
    record("notion", "Elsewhere", "Not under the root.", teamspace="all"),
    record("google_drive", "Refunds", folder="handbook", subtype="document"),
    record(
        "google_drive", "Prices", "Plan,Seats\nPro,12", folder="handbook", subtype="spreadsheet"
    ),
    record("google_drive", "Deck", "A slide.", folder="handbook", subtype="presentation"),
    record("google_drive", "notes.txt", "A note.", folder="handbook", subtype="txt"),
    record("google_drive", "Old", "Thrown away.", folder="handbook", trashed=True),
    record("github", "Refunds", repo="app", subtype="file", path="docs/Refunds.md"),
    record("github", "Code", "pass", repo="app", subtype="file", path="docs/build.py"),
    record("github", "Readme", "Outside.", repo="app", subtype="file", path="README.md"),
]


class Backlot:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def get(self, path, body=None):
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Notion-Version": "2026-03-11",
            "Content-Type": "application/json",
        }
        with urlopen(
            Request(self.url + path, body and json.dumps(body).encode(), headers)
        ) as reply:
            return json.load(reply)


@pytest.fixture(scope="module")
def backlot(tmp_path_factory):
    with subprocess.Popen(
        [Path(os.environ["BACKLOT_DIR"]) / "bin/python", "-c", _SERVE],
        cwd=tmp_path_factory.mktemp("backlot"),
        env={"PATH": os.environ["PATH"], "DO_NOT_TRACK": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        print(json.dumps(RECORDS), file=server.stdin, flush=True)
        yield Backlot(*json.loads(server.stdout.readline()))


async def sync_twice(index, env, **keys):
    """Returns the first report, and the passage about refunds."""
    table = "".join(f'{key} = "{value}"\n' for key, value in keys.items())
    syncer = index.syncer(f'[[sources]]\ncollection = "wiki"\n{table}', env)
    first, second = [await syncer.sync(syncer.entries[0]) for _ in range(2)]
    assert (first.error, first.skipped) == (None, ())
    assert (second.unchanged, second.changed, second.removed) == (first.added, 0, 0)
    [found] = await index.find("annual")
    assert REFUNDS in found.text
    return first, found


async def test_confluence_is_paged_through_without_its_restricted_tree(index, backlot):
    [space] = backlot.get("/atlassian/wiki/rest/api/space")["results"]
    url = f"{backlot.url}/wiki/spaces/{space['key']}"
    env = {"CONFLUENCE_TOKEN": backlot.token, "CONFLUENCE_EMAIL": "ada@example.com"}

    report, found = await sync_twice(
        index, env, kind="confluence", url=url, api_url=f"{backlot.url}/atlassian"
    )

    assert (report.added, report.restricted, found.updated) == (121, 2, "2026-03-09")


async def test_notion_gives_a_page_its_child_and_a_database_row(index, backlot):
    [root] = backlot.get("/notion/v1/search", {"query": "Handbook"})["results"]
    [rows] = backlot.get("/notion/v1/search", {"query": "Plans", "filter": _DATA_SOURCES})[
        "results"
    ]
    env, api_url = {"NOTION_TOKEN": backlot.token}, f"{backlot.url}/notion"

    for url in (root["url"], rows["url"]):
        await sync_twice(index, env, kind="notion", url=url, api_url=api_url)

    assert await index.titles() == {"Handbook", "Refunds", "Pro"}
    assert "Seats: 12" in (await index.find("seats"))[0].text


async def test_drive_takes_a_signed_key_and_exports_each_kind(index, backlot):
    files = backlot.get("/drive/v3/files")["files"]
    [folder] = (each["id"] for each in files if each["name"] == "handbook")
    key = json.dumps(backlot.get("/_meta/credentials")["service_account"])
    url = f"https://drive.google.com/drive/folders/{folder}"

    await sync_twice(
        index, {"GOOGLE_APPLICATION_CREDENTIALS": key}, kind="drive", url=url, api_url=backlot.url
    )

    assert await index.titles() == {"Refunds", "Prices", "Deck", "notes"}


async def test_github_gives_the_documents_under_a_path(index, backlot):
    [repository] = backlot.get("/github/user/repos")
    url = f"https://github.com/{repository['full_name']}/tree/main/docs"

    report, found = await sync_twice(
        index,
        {"GITHUB_TOKEN": backlot.token},
        kind="github",
        url=url,
        api_url=f"{backlot.url}/github",
    )

    assert (report.added, found.url) == (1, f"{url}/Refunds.md".replace("/tree/", "/blob/"))
