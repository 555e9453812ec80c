"""What is particular to each service."""

import json
from datetime import UTC, datetime

import openpyxl
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats.html import parse
from adapters.sources import notion_html
from adapters.sources.registry import KINDS, likely_kind, open_connector
from core.errors import SetupError
from tests.adapters.formats.reading import saved, zipped
from tests.fakes.services import notion
from tests.fakes.services.base import TOKEN, Page
from tests.fakes.services.confluence import ConfluenceCloud, ConfluenceDataCenter
from tests.fakes.services.drive import GOOGLE, Drive
from tests.fakes.services.github import GitHub
from tests.fakes.services.notion import Notion, block, rich
from tests.fakes.services.zendesk import Zendesk

ID = "0123456789abcdef0123456789abcdef"


@pytest.fixture(params=[ConfluenceCloud, ConfluenceDataCenter], ids=["cloud", "data-center"])
def edition(request):
    return request.param


@pytest.fixture(params=[True, False], ids=["in-bulk", "page-by-page"])
async def confluence(edition, request):
    async with edition() as service:
        service.expands = request.param
        yield service


@pytest.mark.parametrize(
    ("kind", "url", "api_url", "base"),
    [
        (
            "confluence",
            "https://a.example/wiki/spaces/HR/pages/12/A+b",
            None,
            "https://a.example/wiki",
        ),
        (
            "confluence",
            "https://a.example/wiki/spaces/HR",
            "https://b.example/ex/9/",
            "https://b.example/ex/9/wiki",
        ),
        (
            "confluence",
            "https://a.example/wiki/spaces/HR",
            "https://b.example/wiki/api/v2",
            "https://b.example/wiki",
        ),
        (
            "confluence",
            "https://a.example/pages/viewpage.action?pageId=12",
            None,
            "https://a.example",
        ),
        ("notion", f"https://www.notion.so/acme/Plans-{ID}?v=1", None, "https://api.notion.com/v1"),
        (
            "zendesk",
            "https://help.acme.com/hc/pt-br/sections/12-Pagamentos",
            None,
            "https://help.acme.com",
        ),
        (
            "drive",
            "https://drive.google.com/open?id=1Ab_-",
            None,
            "https://www.googleapis.com/drive/v3",
        ),
        (
            "github",
            "https://github.com/acme/app.git",
            None,
            "https://api.github.com/repos/acme/app",
        ),
        ("github", "https://eu.ghe.com/acme/app", None, "https://api.eu.ghe.com/repos/acme/app"),
        (
            "github",
            "https://git.acme.com/acme/app/",
            None,
            "https://git.acme.com/api/v3/repos/acme/app",
        ),
    ],
)
def test_a_url_from_the_browser_leads_to_its_api(kind, url, api_url, base):
    assert str(open_connector(kind, url, api_url, {}, restricted=False).api.url("")) == base


@pytest.mark.parametrize(
    ("kind", "url"),
    [
        ("confluence", "https://a.atlassian.net/wiki/spaces/HR/blog/2026/03/09/12/News"),
        ("confluence", "https://a.atlassian.net/wiki/spaces/HR/whiteboard/12"),
        ("notion", "https://www.notion.so/acme"),
        ("notion", f"https://example.com/{ID}"),
        ("zendesk", "https://acme.zendesk.com/agent/tickets/1"),
        ("drive", "https://drive.google.com/drive/my-drive"),
        ("drive", "https://drive.google.com/open?id=1' or name contains '"),
        ("github", "https://github.com/acme/app/issues"),
    ],
)
def test_a_url_that_names_nothing_to_read_is_refused_with_the_right_form(kind, url):
    with pytest.raises(SetupError, match="should be"):
        open_connector(kind, url, None, {}, restricted=False)


def test_a_services_usual_url_suggests_its_connector():
    urls = (
        "https://acme.atlassian.net/wiki/x",
        "https://help.acme.com/hc/de",
        "https://a.example/",
    )
    assert list(map(likely_kind, urls)) == ["confluence", "zendesk", None]


@given(st.sampled_from(list(KINDS)), st.text("ab1/:?=%[]. #é"), st.sampled_from(["", "x.example"]))
def test_any_url_opens_or_is_refused_in_words(kind, rest, host):
    url = f"https://{host}{rest}"
    try:
        opened = open_connector(kind, url, None, {}, restricted=False).address
    except SetupError as error:
        opened = str(error)
    assert url in opened


async def test_a_confluence_tree_takes_its_descendants_also_through_a_folder(index, confluence):
    top = confluence.add("Top")
    folder = confluence.add("Folder", parent=top.id, extra={"folder": True})
    confluence.add("Below", parent=folder.id)
    confluence.add("Beside")
    url = f"{confluence.origin}{confluence.context}/pages/viewpage.action?pageId={top.id}"

    await index.sync(confluence, url=url)

    assert await index.titles() == {"Top", "Below"}


@pytest.mark.parametrize(
    "path",
    ["/x/-vs", "/spaces/HR/pages/edit-v2/64510?draftShareId=1", "/spaces/HR/pages/64510/A/b#c"],
)
async def test_a_confluence_page_is_named_by_its_short_link_or_its_editors(index, edition, path):
    async with edition() as service:
        service.add("Beside")
        service.pages[64510] = Page(64510, "Named", "")
        await index.sync(service, url=service.origin + service.context + path)

    assert await index.titles() == {"Named"}


async def test_a_restricted_pages_attachments_go_although_the_sync_then_fails(index, edition):
    async with edition() as service:
        pay = service.add("Pay", extra={"files": {"a.zip": zipped({"eu/bands.txt": "Band A"})}})
        other = service.add("Other", extra={"files": {"kept.txt": b"Open."}})
        await index.sync(service)
        pay.restricted = True
        service.edit(other, "Edited.")

        def expire(_page):
            raise web.HTTPUnauthorized

        service.body = expire
        report = await index.sync(service)

    assert (bool(report.error), report.restricted, report.removed) == (True, 1, 2)
    assert await index.titles() == {"Other", "kept"}


async def test_a_confluence_macro_for_some_readers_is_left_out_with_a_note(index):
    text = (
        'Open.</p><ac:structured-macro ac:name="show-if"><ac:parameter ac:name="group">managers'
        "</ac:parameter><ac:rich-text-body>Band A</ac:rich-text-body></ac:structured-macro><p>"
    )
    async with ConfluenceCloud() as service:
        service.add("Pay", text)
        [note] = (await index.sync(service)).warnings

    assert [each.text for each in await index.find("pay")] == ["Open."]
    assert "some readers" in note.message


async def test_a_restricted_ancestor_takes_pages_and_attachments_with_it(index, confluence):
    folder = confluence.add("Managers", extra={"folder": True})
    pay = confluence.add("Pay", parent=folder.id, extra={"files": {"bands.txt": b"Band A"}})
    confluence.add("Bonus", parent=pay.id)
    confluence.add("Open")
    await index.sync(confluence)
    assert await index.titles() == {"Pay", "bands", "Bonus", "Open"}

    folder.restricted = True

    assert (await index.sync(confluence)).restricted == 2
    assert await index.titles() == {"Open"}


async def test_a_page_whose_restrictions_cant_be_told_is_neither_read_nor_removed(index, edition):
    async with edition() as service:
        service.expands = False
        old = service.add("Old", extra={"files": {"a.txt": b"Attached."}})
        await index.sync(service)
        new = service.add("New")
        for page in (old, new):
            page.extra["hides_restrictions"] = True

        assert "scopes" in (await index.sync(service)).error
        assert await index.titles() == {"Old", "a"}


async def test_an_open_site_that_ignores_a_bad_token_removes_nothing(index, edition):
    async with edition() as service:
        service.add("For members")
        await index.sync(service)
        service.account, service.pages = "anonymous", {}

        assert "did not accept the token" in (await index.sync(service)).error
        assert await index.titles() == {"For members"}


async def test_confluence_macros_links_and_dates_are_kept(index):
    text = (
        '<ac:link><ri:page ri:content-title="Checklist" /></ac:link> <time datetime="2026-04-01" />'
        '</p><ac:structured-macro ac:name="code"><ac:plain-text-body><![CDATA[ctl <drain>]]>'
        "</ac:plain-text-body></ac:structured-macro><p>"
    )
    async with ConfluenceCloud() as service:
        service.add("Restart", text)
        await index.sync(service)

    [found] = await index.find("restart")
    assert all(each in found.text for each in ("Checklist", "2026-04-01", "ctl <drain>"))


async def test_an_attachment_is_read_again_although_its_page_did_not_change(index, confluence):
    page = confluence.add("Plans", extra={"files": {"a b.csv": b"Plan,Seats\nPro,5", "a.png": b""}})
    await index.sync(confluence)
    page.extra["files"]["a b.csv"] = b"Plan,Seats\nPro,12"

    report = await index.sync(confluence)

    assert (report.changed, report.unchanged, report.skipped) == (1, 1, ())
    assert "Seats: 12" in (await index.find("seats"))[0].text


async def test_a_download_or_a_next_link_elsewhere_gets_no_credential(index):
    async with ConfluenceCloud() as service, Zendesk() as other:
        given = []
        other.admits = lambda request: given.append(request.headers.get("Authorization")) or True
        other.add("Hosted elsewhere")
        service.downloads_from = f"{other.origin}/api/v2/help_center/en-us/articles"
        service.next_host = other.origin
        for title in "ABC":
            service.add(title, extra={"files": {"file.txt": b"."} if title == "C" else {}})

        await index.sync(service)

    assert await index.titles() == {"A", "B", "C", "file"}
    assert given == [None]


async def test_a_listing_that_runs_in_a_circle_ends(index):
    async with ConfluenceCloud() as service:
        service.cut = lambda rows, start: (rows, "again")
        assert "circle" in (await index.sync(service)).error


async def test_notion_blocks_keep_their_meaning(index):
    rows = [[rich("Plan"), rich("Seats")], [rich("Pro"), rich("12")]]
    table = [block("table_row", cells=cells) for cells in rows]
    blocks = [
        block("heading_1", "Steps"),
        block("to_do", "Cancel <b>", checked=False),
        block("toggle", "More", children=[block("bulleted_list_item", "Nested")]),
        block("code", "ctl restart"),
        block("table", children=table, has_column_header=True),
    ]
    async with Notion() as service:
        service.add("Guide", extra={"blocks": blocks})
        await index.sync(service)

    found = await index.find("guide")
    assert {(each.title, each.location) for each in found} == {("Guide", "Steps")}
    text = "\n".join(each.text for each in found)
    assert all(each in text for each in ("[ ] Cancel <b>", "Nested", "ctl restart", "Seats: 12"))


@pytest.mark.parametrize(
    "unread", [block("unsupported"), block("synced_block", children=["unshared"])]
)
async def test_a_notion_block_that_is_withheld_is_noted(index, unread):
    async with Notion() as service:
        service.add("Guide", "The rest.", extra={"blocks": [unread]})
        notes = (await index.sync(service)).warnings

    assert any("does not give out" in note.message for note in notes)
    assert [each.text for each in await index.find("guide")] == ["The rest."]


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_notion_text_stays_text(text):
    assert parse(notion_html.blocks([block("paragraph", text)])).text_content() == text


async def test_notion_rows_are_read_with_their_cells(index):
    cells = {
        "Seats": {"type": "number", "number": 0},
        "Trial": {"type": "checkbox", "checkbox": False},
        "Owner": {"type": "people", "people": [{"object": "user", "name": "Billing"}]},
        "Ends": {"type": "formula", "formula": {"type": "date", "date": {"start": "2027-01-31"}}},
        "Empty": {"type": "select", "select": None},
    }
    async with Notion() as service:
        service.add("Pro", parent=notion.DATABASE, extra={"properties": cells, "unsearched": True})
        service.add("Not in the database")
        await index.sync(service, url=f"{service.origin}/{notion.uuid(notion.DATABASE)}?v=1")

    [found] = await index.find("seats")
    assert found.text == "- Seats: 0\n\n- Trial: No\n\n- Owner: Billing\n\n- Ends: 2027-01-31"
    assert await index.titles() == {"Pro"}


async def test_notion_pages_that_the_search_misses_are_found_and_kept(index):
    async with Notion() as service:
        missed = service.add("Missed", extra={"unsearched": True})
        service.add("Its child", parent=missed.id, extra={"unsearched": True})
        service.add("Outside", extra={"elsewhere": True})

        for _ in range(2):
            await index.sync(service)
            assert await index.titles() == {"Missed", "Its child"}


async def test_a_second_notion_edit_within_a_minute_is_not_missed(index):
    async with Notion() as service:
        page = service.add("Fees", "Five.", extra={"edited": datetime.now(UTC).isoformat()})
        await index.sync(service)
        page.text = "Six."
        await index.sync(service)

    assert [each.text for each in await index.find("fees")] == ["Six."]


@pytest.mark.parametrize("fake", [Notion, Drive])
async def test_a_listing_that_calls_itself_incomplete_removes_nothing(index, fake):
    async with fake() as service:
        service.add("Kept")
        await index.sync(service)
        service.pages.clear()
        service.cuts_short = True

        assert (await index.sync(service)).error
        assert await index.titles() == {"Kept"}


async def test_zendesk_gives_one_locale_or_section_without_a_credential(index):
    async with Zendesk() as service:
        service.add("Refunds", parent=12)
        service.add("Shipping", parent=13)
        service.add("Erstattung", extra={"locale": "de"})
        for path in ("/hc/de", "/hc/en-us/sections/12-Billing"):
            await index.sync(service, env={}, url=service.origin + path, collection=None)
        internal = await index.sync(service, env={}, include_restricted=True)

    assert await index.titles() == {"Refunds", "Erstattung"}
    assert internal.error.startswith("ZENDESK_CLIENT_ID is not set.")


async def test_an_access_token_that_runs_out_midway_is_renewed(index):
    async with Zendesk() as service:
        service.add("Refunds")
        service.replies.append(web.json_response({"access_token": "expired"}))

        assert (await index.sync(service)).added == 1


async def test_drive_exports_every_sheet_and_says_when_it_could_not(index):
    workbook = openpyxl.Workbook()
    for row in (["Plan", "Seats"], ["Pro", 12]):
        (workbook["Second"] if "Second" in workbook else workbook.create_sheet("Second")).append(
            row
        )
    sheet = {"type": f"{GOOGLE}spreadsheet"}
    async with Drive() as service:
        folder = service.add("Sales", extra={"type": f"{GOOGLE}folder"})
        service.add("Plans", parent=folder.id, extra=sheet | {"office": saved(workbook)})
        service.add("Huge", "Region,Fee\nEU,5", extra=sheet)
        service.add("Deck", "A slide.", extra={"type": f"{GOOGLE}presentation"})
        service.add("notes.txt", "A note.", extra={"type": "text/plain"})
        service.add("scan.pdf", extra={"type": "application/pdf", "size": 10**9})
        service.add("link.txt", extra={"type": f"{GOOGLE}shortcut"})
        service.add("passwords.txt", "hunter2", extra={"type": "text/plain"})
        report = await index.sync(service)

    assert await index.titles() == {"Plans", "Huge", "Deck", "notes"}
    assert "Seats: 12" in (await index.find("seats"))[0].text
    sheet_note, deck_note = (each.message for each in report.warnings)
    assert ("first sheet" in sheet_note, "plain text" in deck_note) == (True, True)
    assert [each.cause for each in report.skipped] == ["larger than the limit of 25 MB"]


async def test_drive_reads_a_doc_full_of_pictures_and_a_file_that_lost_its_suffix(index):
    async with Drive() as service:
        service.add("Illustrated", "Press the button.", extra={"pictures": True})
        service.add("Plans v1.2", "Plan,Seats\nPro,12", extra={"type": "text/csv"})
        service.add("deploy.sh", "export KEY=1", extra={"type": "text/plain"})
        service.add("passwords", "Site,Word\nBank,hunter2", extra={"type": "text/csv"})
        await index.sync(service)

    assert await index.titles() == {"Illustrated", "Plans v1.2"}


async def test_an_unreadable_file_is_named_at_each_sync_and_fetched_when_it_changes(index):
    async with Drive() as service:
        service.add("Terms.doc", "Old.", extra={"type": "application/msword"})
        damaged = service.add("fees.docx", "Not Word.", extra={"type": "application/zip"})
        syncer = index.syncer(service.entry(), service.env())
        first, second = [await syncer.sync(syncer.entries[0]) for _ in range(2)]
        assert (second.skipped, second.error, len(service.bodies)) == (first.skipped, None, 2)
        assert first.skipped[0].cause.endswith("save it as DOCX")

        service.edit(damaged, "Another try.")
        await syncer.sync(syncer.entries[0])

    assert service.bodies[2:] == [damaged.id]


async def test_a_drive_folder_with_limited_access_takes_its_files_with_it(index):
    async with Drive() as service:
        folder = service.add("Managers", extra={"type": f"{GOOGLE}folder"})
        service.add("Pay", "Monthly.", parent=folder.id)
        assert (await index.sync(service)).added == 1
        folder.restricted = True
        assert (await index.sync(service)).removed == 1


async def test_a_service_accounts_key_may_be_a_file_and_a_bad_one_is_not_quoted(index, tmp_path):
    async with Drive() as service:
        service.add("Refunds")
        key = service.env()[service.setting]
        (tmp_path / "key.json").write_text(key)
        assert (await index.sync(service, env={service.setting: f"{tmp_path}/key.json"})).added == 1

        for bad in (TOKEN, key[:200], json.dumps(json.loads(key) | {"private_key": TOKEN})):
            error = (await index.sync(service, env={service.setting: bad})).error
            assert error.endswith("a service account's JSON key, or that JSON.")


async def test_github_gives_the_documents_under_the_path_and_nothing_else(index):
    others = ("docs-old/a.md", "docs/package.json", "docs/.github/b.md", "docs/c.py", "README.md")
    async with GitHub() as service:
        for path in ("docs/eu/Größe.md", *others):
            service.add("", "Some text.", extra={"path": path})

        await index.sync(service)
        assert await index.titles() == {"Größe"}

        mistyped = await index.sync(service, url=f"{service.origin}{service.root}s")
        assert "lists no document" in mistyped.error
