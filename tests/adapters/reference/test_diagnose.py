import pytest
from aiohttp import web

from adapters.reference.diagnose import contact_warnings, diagnose
from tests.fakes.wiki import FakeWiki


@pytest.mark.parametrize(
    ("response", "state", "remedy"),
    [
        ({"status": 401}, "broken", "user:password@"),
        ({"status": 429}, "warning", "later"),
        ({"status": 502}, "broken", "may reach"),
        ({"status": 302, "headers": {"Location": ""}}, "broken", "has now"),
        ({"text": "<html>"}, "broken", "api.php"),
        ({"text": '{"query": {}}'}, "broken", "api.php"),
        ({"text": '{"query": {"general": {"generator": "MediaWiki"}}}'}, "broken", "TextExtracts"),
    ],
)
async def test_each_fault_has_a_remedy_and_shows_no_secret(response, state, remedy):
    async with FakeWiki() as wiki:
        wiki.script = [web.Response(**response) for _ in range(5)]
        [found] = await diagnose(wiki.url.replace("//", "//bot:hush@") + "?key=hush", contact=None)

    assert found.state == state
    assert remedy in found.remedy
    assert "hush" not in repr(found)


def test_only_wikimedia_needs_a_contact():
    [warning] = contact_warnings("en.wikipedia.org", None)

    assert "REFERENCE_CONTACT" in warning.remedy
    assert contact_warnings("en.wikipedia.org", "ops@example.com") == []
    assert contact_warnings("notwikipedia.org", None) == []
