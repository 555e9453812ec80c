"""`WEB_TOKEN`, sent as a bearer token or typed once into the page."""

import hashlib
import hmac
import re
import time
from urllib.parse import parse_qsl

from aiohttp import web

from adapters.web.views.forms import sign_in_page
from adapters.web.wire import RequestError, html_reply, wants_a_page

COOKIE = "redraft_session"
SESSION_SECONDS = 30 * 24 * 3600

_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")
"""A path with its query. A browser would read `//` or `/\\` as the start of another host."""


class SignIn:
    """The cookie is an expiry signed with the token: every worker can check it, it doesn't hold
    the token, and a new token ends every session."""

    def __init__(self, token: str) -> None:
        self._key = _digest(token)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/sign-in", self._show),
            web.post("/sign-in", self._submit),
            web.post("/sign-out", self._sign_out, name="sign-out"),
        ]

    def admits(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._is_token(token)
        cookie = request.cookies.get(COOKIE, "")
        expiry = cookie.partition(".")[0]
        signed = hmac.compare_digest(_digest(cookie), _digest(self._session(expiry)))
        return signed and int(expiry) > time.time()

    def challenge(self, request: web.Request) -> web.Response:
        if request.method == "GET" and wants_a_page(request):
            ended = "Your sign-in has ended." if COOKIE in request.cookies else ""
            return _form(then=request.raw_path, error=ended)
        raise RequestError(401, "Send WEB_TOKEN as a bearer token, or reload the page to sign in.")

    async def _show(self, _request: web.Request) -> web.Response:
        return html_reply(sign_in_page(then="/"))

    async def _submit(self, request: web.Request) -> web.Response:
        form = dict(parse_qsl((await request.read()).decode(errors="replace")))
        then = form.get("then", "/")
        if not self._is_token(form.get("token", "")):
            return _form(then=then, error="That is not this server's WEB_TOKEN.")
        response = web.Response(status=303, headers={"Location": _local(then)})
        response.set_cookie(
            COOKIE,
            self._session(str(int(time.time()) + SESSION_SECONDS)),
            max_age=SESSION_SECONDS,
            httponly=True,
            samesite="Lax",  # so that a link to a run opens from chat; no GET changes anything
            secure=request.headers.get("Origin", "").startswith("https://"),
        )
        return response

    async def _sign_out(self, _request: web.Request) -> web.Response:
        response = web.Response(status=303, headers={"Location": "/sign-in"})
        response.del_cookie(COOKIE)
        return response

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(_digest(text.strip()), self._key)

    def _session(self, expiry: str) -> str:
        return f"{expiry}.{hmac.new(self._key, _digest(expiry), 'sha256').hexdigest()}"


def _digest(text: str) -> bytes:
    """Hashes a secret before a comparison, so that the timing doesn't reveal its length."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).digest()


def _local(path: str) -> str:
    return path if _LOCAL_PATH.fullmatch(path) else "/"


def _form(*, then: str, error: str = "") -> web.Response:
    return html_reply(sign_in_page(then=_local(then), error=error), status=401)
