"""Google Drive, version 3, with its token endpoint. Folder 1 is the root."""

import json
import re
from functools import cache

import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes.services.base import TOKEN, FakeService, Page

GOOGLE = "application/vnd.google-apps."


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


class Drive(FakeService):
    kind, setting, root = "drive", "GOOGLE_APPLICATION_CREDENTIALS", "/drive/u/0/folders/1?usp=x"
    cuts_short = False

    def routes(self):
        return [
            web.post("/token", self._token),
            web.get("/drive/v3/files", self._list),
            web.get("/drive/v3/files/{id}", self._file),
            web.get("/drive/v3/files/{id}/export", self._export),
        ]

    def entry(self, **keys):
        return super().entry(**{"api_url": self.origin} | keys)

    def env(self):
        private = _key().private_bytes(
            pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()
        )
        key = {"client_email": "bot@example.com", "token_uri": f"{self.origin}/token"}
        return {self.setting: json.dumps(key | {"private_key": private.decode()})}

    def admits(self, request):
        return request.path == "/token" or super().admits(request)

    def throttled(self, seconds):
        error = {"errors": [{"reason": "userRateLimitExceeded"}]}
        headers = {"Retry-After": str(seconds)} if seconds else {}
        return web.json_response({"error": error}, status=403, headers=headers)

    def link(self, page):
        return f"https://docs.google.com/document/d/{page.id}/edit"

    def _described(self, page):
        return {
            "id": str(page.id),
            "name": page.title,
            "mimeType": page.extra.get("type", f"{GOOGLE}document"),
            "modifiedTime": page.edited,
            "size": str(page.extra.get("size", len(page.text))),
            "webViewLink": self.link(page),
            "driveId": "team",
            "trashed": not page.published,
            "inheritedPermissionsDisabled": page.restricted,
        }

    async def _token(self, request):
        assertion = (await request.post())["assertion"]
        claims = jwt.decode(assertion, _key().public_key(), ["RS256"], audience=str(request.url))
        assert claims["scope"].endswith("/drive.readonly")
        if self.secret != TOKEN:
            return web.json_response({"error": "invalid_grant"}, status=400)
        return {"access_token": TOKEN, "expires_in": 3599}

    async def _list(self, request):
        query = request.query
        assert (query["includeItemsFromAllDrives"], query["driveId"]) == ("true", "team")
        folder = int(re.match(r"'(\d+)' in parents", query["q"])[1])
        inside = [page for page in self.pages.values() if (page.parent or 1) == folder]
        pages, after = self.cut(inside, query.get("pageToken"))
        more = {"nextPageToken": after} if after else {}
        return {
            "files": list(map(self._described, pages)),
            "incompleteSearch": self.cuts_short,
        } | more

    async def _file(self, request):
        if request.query.get("alt") == "media":
            return web.Response(text=self.body(self.page(request.match_info["id"])))
        if request.match_info["id"] == "1":
            return self._described(Page(1, "Handbook", "", extra={"type": f"{GOOGLE}folder"}))
        return self._described(self.page(request.match_info["id"]))

    async def _export(self, request):
        page = self.page(request.match_info["id"])
        too_large = page.extra.get("pictures") and request.query["mimeType"] == "text/markdown"
        if request.query["mimeType"].startswith("text/") and not too_large:
            return web.Response(text=self.body(page))
        if "office" not in page.extra:
            error = {"errors": [{"reason": "exportSizeLimitExceeded"}]}
            return web.json_response({"error": error}, status=403)
        return web.Response(body=page.extra["office"])
