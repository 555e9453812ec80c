"""The desk's routes in front of the real assistant."""

import io

import pytest

from adapters.formats.examples import read_examples
from adapters.sources.folder import FolderSource
from adapters.web.desk import actions, pages
from tests.adapters.web.desk.reading import BILLING, INVOICE, LISTS, REFUNDS, link, page_at, texts
from tests.fakes.chat import origin


@pytest.fixture
async def client(connect, chat):
    return await connect(assistant=chat.assistant)


async def upload(client, name="billing.md", data=BILLING, collection="default"):
    query = {"name": name, "collection": collection}
    response = await client.post("/desk/documents", params=query, data=io.BytesIO(data))
    return response.status, await response.json()


async def test_the_api_lists_a_gap_until_its_answer_is_approved(client, chat):
    await chat.ask(INVOICE)
    await chat.ask(INVOICE.lower(), origin("U2"))
    assert await (await client.get("/api/gaps")).json() == {
        "gaps": [{"question": INVOICE, "count": 2}]
    }
    body = {"question": INVOICE, "answer": "Under Settings.", "collection": "default"}
    saved = await (await client.post("/api/approved", json=body)).json()
    assert saved.items() >= (body | {"state": "active"}).items()
    assert await (await client.get("/api/gaps")).json() == {"gaps": []}


async def test_the_api_says_why_it_refuses_an_answer(client, chat):
    body = {"question": INVOICE, "answer": "Under Settings.", "collection": "default"}
    faults = {
        "empty": {"answer": " "},
        "8,000": {"answer": "a" * 8001},
        "name": {"collection": "a b"},
    }
    for cause, change in faults.items():
        response = await client.post("/api/approved", json=body | change)
        assert response.status == 400
        assert cause in (await response.json())["error"]
    assert await chat.assistant.desk.approved() == []


async def test_runs_are_searched_and_paged_and_export_what_was_found(client, chat, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 2)
    for text in ("Ships to Oslo?", "Ships to Bergen?", INVOICE, "Ships to Tromsø?"):
        await chat.ask(text)
    first = await page_at(client, "/desk/runs?q=ships&outcome=declined")
    second = await page_at(client, link(first, "Older"))
    assert texts(first, "title") == ["Ships to Tromsø?", "Ships to Bergen?"]
    assert (texts(second, "title"), link(second, "Older")) == (["Ships to Oslo?"], None)
    exported = await (await client.get(link(second, "Export as CSV"))).text()
    assert (exported.count("Ships to"), INVOICE in exported) == (3, False)


@pytest.mark.parametrize(
    ("chat", "shown"), [({}, False), ({"DESK_SHOWS_PRIVATE": "true"}, True)], indirect=["chat"]
)
async def test_a_dm_is_counted_but_shown_only_if_the_operator_says_so(client, chat, shown):
    asker = origin(private=True)
    run = await chat.ask("Is my salary a secret?", asker)
    await chat.assistant.vote(run.id, by=asker, up=False)
    await chat.assistant.call_person(run.id, by=asker)
    await chat.assistant.settled()
    assert "1 question came by DM" in (await page_at(client, "/desk")).text_content()
    urls = [*LISTS[1:4], f"/desk/runs/{run.id}", f"/desk/runs/{run.id}/answer", "/api/gaps"]
    for url in (*urls, "/desk/export/runs", "/desk/export/examples", f"/api/runs/{run.id}"):
        assert ("salary" in await (await client.get(url)).text()) == shown, url


async def test_eval_reads_what_the_desk_exports(client, chat):
    await upload(client)
    await chat.assistant.vote((await chat.ask(REFUNDS)).id, by=origin(), up=True)
    await chat.ask(INVOICE)
    liked, missed = read_examples(await (await client.get("/desk/export/examples")).read())
    assert (liked.question, liked.documents, missed.question) == (REFUNDS, ("billing.md",), INVOICE)
    assert "30" in " ".join(liked.facts)


async def test_an_upload_says_what_it_did(client):
    said = [(await upload(client, data=data))[1]["said"] for data in (BILLING, b"New.")]
    assert said == ["billing.md is added.", "billing.md is replaced."]


async def test_an_upload_joins_the_collection_that_differs_only_by_case(client, chat):
    await upload(client, collection="Default")
    await upload(client, collection="HR")
    await upload(client, "leave.md", collection="hr")
    held = await chat.assistant.services.knowledge.library.collections()
    assert {each.name: each.documents for each in held} == {"default": 1, "HR": 2}


async def test_remove_takes_only_its_own_row_of_two_with_one_name(client, chat, tmp_path):
    library = chat.assistant.services.knowledge.library
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/faq.md").write_text("From the folder.")
    await library.refresh(FolderSource(tmp_path / "docs"), "default")
    await upload(client, "faq.md")

    unsure = {"collection": "default", "path": "faq.md"}
    refused = await client.post("/desk/documents/remove", json=unsure)
    page = await page_at(client, "/desk/documents")
    [form] = page.xpath("//li[contains(., 'From /')]//form")
    await client.post(form.action, json=dict(form.fields))

    assert refused.status == 400
    assert f"{tmp_path}/docs/faq.md or upload:faq.md" in (await refused.json())["error"]
    assert [each.shelf for each in await library.documents()] == ["upload:faq.md"]


async def test_an_upload_beyond_the_limit_of_other_bodies_is_read(client):
    status, reply = await upload(client, "scan.pdf", b"0" * 3_000_000)
    assert status == 400
    assert reply["error"].startswith("scan.pdf can't be read: ")


@pytest.mark.parametrize(
    ("fault", "status", "cause"),
    [
        ({"name": "tool.exe"}, 400, "tool.exe can't be read"),
        ({"data": b""}, 400, "billing.md can't be read"),
        ({"collection": "a b"}, 400, "collection's name"),
        ({"name": ""}, 400, "name is empty"),
        ({"data": b"a" * 1001}, 413, "25 MB"),
    ],
)
async def test_a_refused_upload_names_its_cause(client, monkeypatch, fault, status, cause):
    monkeypatch.setattr(actions, "MAX_UPLOAD_BYTES", 1000)
    got, reply = await upload(client, **fault)
    assert got == status
    assert cause in reply["error"]


async def test_the_editor_opens_with_what_staff_wrote_for_a_declined_run(client, chat):
    run = await chat.ask(INVOICE)
    await chat.assistant.desk.approve(INVOICE, "Under Settings.", "default", run_id=run.id)

    page = await page_at(client, f"/desk/runs/{run.id}/answer")

    assert run.outcome == "declined"
    assert page.xpath("//textarea/text()") == [INVOICE, "Under Settings."]
