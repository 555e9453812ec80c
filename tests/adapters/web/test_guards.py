import pytest
from aiohttp import web

from adapters.web import sign_in
from tests.adapters.web.test_page import BROWSER
from tests.adapters.web.test_views import parsed

TOKEN = "open-sesame"
GUARDED = [
    *(("GET", path) for path in ("/", "/check", "/runs/r1", "/page/runs/r1", "/static/page.js")),
    *(("GET", path) for path in ("/metrics", "/api/config", "/api/runs/r1", "/api/unknown")),
    *(("POST", path) for path in ("/api/run", "/api/search", "/api/check", "/page/ask")),
    *(("POST", path) for path in ("/api/runs/r1/cancel", "/mcp", "/page/sample/load")),
    *(("GET", path) for path in ("/api/gaps", "/desk", "/desk/runs/r1", "/desk/export/runs")),
    *(("POST", path) for path in ("/api/approved", "/desk/approved", "/desk/documents")),
    *(("POST", path) for path in ("/desk/gaps/g1/close", "/desk/documents/remove")),
]


async def slack_events(request):
    return web.Response(text="from Slack")


async def statuses(client, **options):
    return {(await client.request(method, path, **options)).status for method, path in GUARDED}


async def type_in(client, token, **form):
    return await client.post("/sign-in", data={"token": token, **form}, allow_redirects=False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "[::1"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"},
        {"Origin": "null"},
    ],
)
async def test_on_loopback_a_foreign_host_or_origin_is_refused(client, headers):
    assert await statuses(client, headers=headers) == {403}


@pytest.mark.parametrize("host", ["localhost:8080", "LOCALHOST", "127.0.0.1:9", "[::1]:8080"])
async def test_every_name_of_loopback_is_served(client, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert (await client.get("/api/config", headers=headers)).status == 200


async def test_beyond_loopback_without_a_token_it_is_closed_and_says_why(connect):
    client = await connect(host="0.0.0.0")
    assert await statuses(client) == {403}
    assert "Set WEB_TOKEN" in (await (await client.get("/")).json())["error"]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
@pytest.mark.parametrize("token", [None, TOKEN])
async def test_health_and_slack_pass_every_guard(connect, host, token):
    client = await connect(host=host, token=token, slack_events=slack_events)
    tunnel = {"Host": "tunnel.example"}
    assert (await client.get("/healthz", headers=tunnel)).status == 200
    assert await (await client.post("/slack/events", headers=tunnel)).text() == "from Slack"


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": "Bearer"},
        {"Authorization": "Bearer wröng"},
        {"Authorization": f"Basic {TOKEN}"},
        {"Cookie": f"{sign_in.COOKIE}={TOKEN}"},
        {"Cookie": f"{sign_in.COOKIE}=99999999999.00"},
    ],
)
async def test_with_a_token_set_every_route_needs_it(connect, headers):
    assert await statuses(await connect(token=TOKEN), headers=headers) == {401}


async def test_a_bearer_token_is_served_under_any_name_beyond_loopback(connect):
    client = await connect(host="0.0.0.0", token=TOKEN)
    headers = {"Authorization": f"bearer {TOKEN}", "Host": "redraft.example"}
    assert (await client.get("/api/config", headers=headers)).status == 200


async def test_the_token_is_typed_once(connect):
    client = await connect(host="0.0.0.0", token=TOKEN)
    form = await (await client.get("/runs/r1", headers={"Accept": "text/html"})).text()
    assert 'value="/runs/r1"' in form
    assert "writer-1" not in form
    assert "not this server" in await (await type_in(client, "wrong")).text()
    assert (await client.get("/api/config")).status == 401

    response = await type_in(client, TOKEN, then="/runs/r1")
    cookie = response.cookies[sign_in.COOKIE]
    assert response.headers["Location"] == "/runs/r1"
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    assert TOKEN not in cookie.value
    assert (await client.get("/api/config")).status == 200
    assert await statuses(client, headers={"Origin": "https://other.example"}) == {403}


async def test_a_session_ends_with_its_time_or_its_token(connect, monkeypatch):
    client, other = await connect(token=TOKEN), await connect(token="another")
    fresh = (await type_in(client, TOKEN)).cookies
    monkeypatch.setattr(sign_in, "SESSION_SECONDS", -5)
    stale = (await type_in(client, TOKEN)).cookies
    for server, cookies in ((other, fresh), (client, stale)):
        headers = {"Cookie": f"{sign_in.COOKIE}={cookies[sign_in.COOKIE].value}"}
        assert (await server.get("/api/config", headers=headers)).status == 401


@pytest.mark.parametrize("then", ["//other.example", "https://other.example", "/\\x", "/a\r\nB: c"])
async def test_signing_in_never_leads_to_another_site(connect, then):
    response = await type_in(await connect(token=TOKEN), TOKEN, then=then)
    assert response.headers["Location"] == "/"


@pytest.mark.parametrize("path", ["/", "/api/nothing", "/page/runs/r1", "/static/icon.svg"])
async def test_every_reply_carries_the_content_security_policy(client, path):
    policy = (await client.get(path)).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


async def test_signing_in_keeps_the_query(connect):
    client = await connect(token=TOKEN)
    address = "/desk/runs?q=caf%C3%A9+%26+tea&outcome=declined"
    form = parsed(await (await client.get(address, headers=BROWSER)).text())
    response = await type_in(client, TOKEN, then=form.select_one("[name=then]")["value"])
    assert response.headers["Location"] == address


async def test_a_browser_is_told_in_a_page_that_the_server_is_closed(connect):
    response = await (await connect(host="0.0.0.0")).get("/", headers=BROWSER)
    assert (response.status, response.content_type) == (403, "text/html")
    assert "Set WEB_TOKEN" in await response.text()


@pytest.mark.parametrize("token", [None, TOKEN])
async def test_signing_out_is_offered_only_by_a_server_that_has_a_token(connect, token):
    cookie = (await type_in(await connect(token=TOKEN), TOKEN)).cookies[sign_in.COOKIE]
    headers = {"Cookie": f"{cookie.key}={cookie.value}"}
    state = await (await (await connect(token=token)).get("/page/state", headers=headers)).json()
    assert state["signed_in"] == bool(token)
