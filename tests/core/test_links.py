import pytest

from core.knowledge.source import Source
from core.run import Run
from core.text.links import live_urls


def live(topic="", **source):
    sources = (Source(**{"text": "", **source}),)
    return live_urls(
        Run(id="r", topic=topic, mode="answer", sources=sources, answer="https://model.example")
    )


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("See https://a.example/x.", "https://a.example/x"),
        ("(see https://a.example/x?q=1&r=2#top)", "https://a.example/x?q=1&r=2#top"),
        ("[the page](https://a.example/Mercury_(planet))", "https://a.example/Mercury_(planet)"),
        ("[https://a.example](https://a.example)", "https://a.example"),
        ("**https://a.example/x**", "https://a.example/x"),
        ("<https://a.example/x|label>", "https://a.example/x"),
        ("见https://a.example/x。然后", "https://a.example/x"),
    ],
)
def test_a_url_ends_where_the_prose_goes_on(text, url):
    assert live(text=text) == live(topic=text) == {url}


def test_a_sources_own_url_is_live():
    assert live(url="https://a.example/a page") == {"https://a.example/a page"}


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///etc/hosts", "https://", ""])
def test_only_web_addresses_are_live(url):
    assert live(url=url, text=url) == frozenset()
