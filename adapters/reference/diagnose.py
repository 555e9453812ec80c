"""Tries the reference for real, for `redraft doctor`."""

import asyncio
from urllib.parse import urlsplit

from adapters.reference.api import WikiApi, WikiFailure, WikiQuery
from adapters.reference.mediawiki import CALL_SECONDS
from core.diagnosis import Diagnosis

_SUBJECT = "Reference"
_WIKIMEDIA = {
    "mediawiki.org", "wikibooks.org", "wikidata.org", "wikifunctions.org", "wikimedia.org",
    "wikinews.org", "wikipedia.org", "wikiquote.org", "wikisource.org", "wikiversity.org",
    "wikivoyage.org", "wiktionary.org",
}  # fmt: skip
_REMEDIES = {
    "unreachable": "Check REFERENCE_URL, and that this machine may reach that host.",
    "busy": "Try again later. On Wikimedia's wikis, REFERENCE_CONTACT raises the limit.",
    "denied": "Let this machine read the wiki without logging in. For HTTP basic authentication, "
    "put user:password@ before the host in REFERENCE_URL.",
    "moved": "Set REFERENCE_URL to the address that api.php has now.",
    "not_a_wiki": "Set REFERENCE_URL to the wiki's api.php, which its page Special:Version lists, "
    "such as https://en.wikipedia.org/w/api.php.",
    "no_extracts": "Add wfLoadExtension( 'TextExtracts' ); to the wiki's LocalSettings.php.",
    "request": "Check the query string in REFERENCE_URL, and the wiki's own log.",
}


async def diagnose(url: str, *, contact: str | None) -> list[Diagnosis]:
    host = urlsplit(url).hostname or ""
    return [_diagnosis(host, await _describe(url, contact)), *contact_warnings(host, contact)]


def contact_warnings(host: str, contact: str | None) -> list[Diagnosis]:
    if contact or ".".join(host.rstrip(".").split(".")[-2:]) not in _WIKIMEDIA:
        return []
    detail = "Wikimedia allows a client without a contact only about 10 requests a minute."
    remedy = "Set REFERENCE_CONTACT to your own email address or web page."
    return [Diagnosis(subject=_SUBJECT, state="warning", detail=detail, remedy=remedy)]


async def _describe(url: str, contact: str | None) -> WikiQuery | WikiFailure:
    api = WikiApi(url, contact=contact)
    try:
        async with asyncio.timeout(CALL_SECONDS):
            site = await api.query(meta="siteinfo", siprop="general|extensions")
    except TimeoutError:
        return WikiFailure("unreachable", f"it does not answer within {CALL_SECONDS:g} seconds")
    finally:
        await api.close()
    if isinstance(site, WikiFailure):
        return site
    if not str(site.general.get("generator")).startswith("MediaWiki"):
        return WikiFailure("not_a_wiki", "it does not say that it is a MediaWiki")
    if not any(extension.get("name") == "TextExtracts" for extension in site.extensions):
        return WikiFailure("no_extracts", "it lacks the TextExtracts extension")
    return site


def _diagnosis(host: str, site: WikiQuery | WikiFailure) -> Diagnosis:
    if isinstance(site, WikiFailure):
        return Diagnosis(
            subject=_SUBJECT,
            state="warning" if site.kind == "busy" else "broken",
            detail=f"Can't read {host}: {site.cause}.",
            remedy=_REMEDIES[site.kind],
        )
    name, program = site.general.get("sitename", "The wiki"), site.general["generator"]
    detail = f"{name} at {host} can be read ({program}, with TextExtracts)."
    return Diagnosis(subject=_SUBJECT, state="ok", detail=detail)
