"""Which URLs may be live links.

A model can be talked into writing a URL that carries what it has read to a stranger's server.
So a URL is live only if the model could have copied it, letter for letter.
"""

import re
from collections.abc import Iterable

from core.knowledge.source import Source
from core.run import Run

_CHARACTER = r"""[^\s<>"`*|\\()\[\]“”«»…\u3000-\u303f\uff01-\uff20]"""
URL_BODY = (
    rf"(?:{_CHARACTER}|\({_CHARACTER}*\)|\[\])*"
    r"(?<![.,;:!?'’_~])"
)
"""A pattern for what follows `://`. It ends where prose or Markdown takes over again."""

WEB_URL = re.compile(rf"https?://{URL_BODY}", re.IGNORECASE)
_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)


def live_urls(run: Run) -> frozenset[str]:
    """The web addresses that the question or one of the run's sources holds."""
    return urls_held(run.sources, run.topic)


def urls_held(sources: Iterable[Source], question: str = "") -> frozenset[str]:
    urls = set(WEB_URL.findall(question))
    for source in sources:
        urls.update(WEB_URL.findall(source.text), [source.url or ""])
    return frozenset(filter(is_web_url, urls))


def is_web_url(url: str) -> bool:
    """No other scheme is ever live: `javascript:` and `file:` would act on the reader's side."""
    return _WEB.match(url) is not None
