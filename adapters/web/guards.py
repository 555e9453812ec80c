"""Who may reach which route. A new route is guarded unless it is listed here."""

from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from adapters.web.config import WebConfig, is_loopback
from adapters.web.sign_in import SignIn
from adapters.web.wire import RequestError

CLOSED = (
    "Redraft listens beyond loopback and WEB_TOKEN is not set, so it offers only /healthz and "
    "/slack/events. Set WEB_TOKEN to use the page and the API."
)
_NOT_LOOPBACK = (
    "On loopback, the Host must be localhost or its address. Behind a proxy, set WEB_TOKEN, and "
    "either have the proxy send Host: localhost or set HOST=0.0.0.0."
)

# A health probe has no token, and Slack signs its requests. Both come through proxies and tunnels.
UNGUARDED = frozenset({"/healthz", "/slack/events"})
_SIGN_IN = frozenset({"/sign-in", "/sign-out", "/static/page.css", "/static/icon.svg"})

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With `no-referrer`, a browser would send the sign-in form with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(config: WebConfig, sign_in: SignIn | None) -> Middleware:
    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in UNGUARDED:
            return await handler(request)
        if config.closed:
            raise RequestError(403, CLOSED)
        if is_loopback(config.host) and not _names_loopback(request.host):
            raise RequestError(403, _NOT_LOOPBACK)
        if _from_elsewhere(request):
            raise RequestError(403, "The request's Origin is another site.")
        if sign_in and request.path not in _SIGN_IN and not sign_in.admits(request):
            return sign_in.challenge(request)
        return await handler(request)

    return guarded


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"


def _names_loopback(host: str) -> bool:
    try:
        return "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _from_elsewhere(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    # No page can set Sec-Fetch-Site, and it still holds where a proxy has rewritten the Host.
    if origin is None or request.headers.get("Sec-Fetch-Site") == "same-origin":
        return False
    host = request.host.lower()
    return origin.lower() not in (f"http://{host}", f"https://{host}")
