"""A Google Drive folder or shared drive, read by a service account."""

import asyncio
import json
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import jwt
from yarl import URL

from adapters.formats import format_for, format_for_media
from adapters.sources.api import Json, ServiceError
from adapters.sources.connector import Connector, Entry, Fetched, Listed, is_document
from core.errors import ScanError
from core.knowledge.document import Restricted

_KEY = "GOOGLE_APPLICATION_CREDENTIALS"
_SCOPE = "https://www.googleapis.com/auth/drive.readonly"
_ID = re.compile(r"/(?:folders|d)/([\w-]+)")
_FIELDS = (
    "id,name,mimeType,modifiedTime,md5Checksum,size,webViewLink,driveId,trashed,"
    "inheritedPermissionsDisabled,capabilities/canDownload"
)
_GOOGLE = "application/vnd.google-apps."
_FOLDER = f"{_GOOGLE}folder"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_PLAIN = (".txt", "text/plain")
_EXPORTS = {
    f"{_GOOGLE}document": ((".md", "text/markdown"), _PLAIN),
    f"{_GOOGLE}presentation": ((".pptx", f"{_OFFICE}presentationml.presentation"), _PLAIN),
    f"{_GOOGLE}spreadsheet": ((".xlsx", f"{_OFFICE}spreadsheetml.sheet"), (".csv", "text/csv")),
}
"""The best form, and a lighter one: Drive exports 10 MB at most, which pictures soon exceed."""
_LOSSES = {
    ".csv": "only its first sheet was read, since Drive could not export the workbook",
    ".txt": "read as plain text, without its tables and strikes, since Drive could export no more",
}


class Drive(Connector):
    service = "Google Drive"
    fix = (
        f"Check that {_KEY} is a service account's current key, that its project has the Drive "
        "API on, and that the folder is shared with the account's email address."
    )

    def read_url(self, api_url: str | None) -> str:
        found = _ID.search(self.url.path)
        self._root_id = found[1] if found else self.url.query.get("id", "")
        is_googles = (self.url.host or "").endswith(".google.com")
        if not re.fullmatch(r"[\w-]+", self._root_id) or not (is_googles or api_url):
            raise self.bad_url("a folder, such as https://drive.google.com/drive/folders/1AbC")
        return f"{(api_url or 'https://www.googleapis.com').removesuffix('/drive/v3')}/drive/v3"

    async def sign_in(self) -> dict[str, str]:
        endpoint, assertion = await asyncio.to_thread(_signed, self.credential(_KEY))
        grant = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer"}
        return await self.api.bearer(endpoint, data=grant | {"assertion": assertion})

    async def locate(self) -> None:
        path, query = f"files/{self._root_id}", {"supportsAllDrives": "true"}
        self._fields = f"nextPageToken,incompleteSearch,files({_FIELDS})"
        try:
            self._root: Json = await self.api.get(path, query | {"fields": _FIELDS})
        except ServiceError as error:
            if error.status != 400:
                raise
            # One field that a server doesn't know fails the whole request.
            self._fields = "*"
            self._root = await self.api.get(path, query | {"fields": "*"})

    async def listing(self, known: Mapping[str, str]) -> AsyncIterator[list[Entry]]:
        if self._root.get("trashed"):
            return
        if self._root["mimeType"] != _FOLDER:
            yield [self._entry(self._root)]
            return
        waiting, seen = deque([self._root_id]), {self._root_id}
        while waiting:
            async for files in self._children(waiting.popleft()):
                yield [self._entry(f) for f in files if _is_readable(f) or self._withholds(f)]
                for folder in files:
                    is_open = folder["mimeType"] == _FOLDER and not self._withholds(folder)
                    if is_open and folder["id"] not in seen:
                        seen.add(folder["id"])
                        waiting.append(folder["id"])

    async def _children(self, folder: str) -> AsyncIterator[list[Json]]:
        query: Json = {
            "q": f"'{folder}' in parents and trashed = false",
            "fields": self._fields,
            "pageSize": 1000,
            "supportsAllDrives": "true",
            "includeItemsFromAllDrives": "true",
        }
        if drive := self._root.get("driveId"):
            query |= {"corpora": "drive", "driveId": drive}
        tokens: set[str] = set()
        while True:
            reply = await self.api.get("files", query)
            yield [file for file in reply["files"] if not file.get("trashed")]
            if reply.get("incompleteSearch") or (token := reply.get("nextPageToken")) in tokens:
                raise ScanError("Google Drive listed only part of a folder.")
            if not token:
                return
            tokens.add(token)
            query["pageToken"] = token

    def _withholds(self, file: Json) -> bool:
        """Whether it has limited access, or its owner forbids readers to download it."""
        if file.get("inheritedPermissionsDisabled") and not self.restricted:
            return True
        return _is_readable(file) and file.get("capabilities", {}).get("canDownload") is False

    def _entry(self, file: Json) -> Entry:
        path = f"https://drive.google.com/file/d/{file['id']}"
        if self._withholds(file):
            return Restricted(path=path)
        version = file["name"], file["modifiedTime"], file.get("md5Checksum")
        size = 0 if file["mimeType"] in _EXPORTS else int(file.get("size", 0))
        return Listed(path, version, partial(self._fetch, path, file), size)

    async def _fetch(self, path: str, file: Json) -> Fetched:
        name, kind, api_path = file["name"], file["mimeType"], f"files/{file['id']}"
        fetched = partial(Fetched, url=file.get("webViewLink", path), updated=file["modifiedTime"])
        if kind not in _EXPORTS:
            query = {"alt": "media", "supportsAllDrives": "true"}
            return fetched(name=_file_name(file), data=await self.api.download(api_path, query))

        async def export(suffix: str, media_type: str) -> Fetched:
            data = await self.api.download(f"{api_path}/export", {"mimeType": media_type})
            return fetched(name=f"export{suffix}", data=data, title=name)

        best, lighter = _EXPORTS[kind]
        try:
            whole = await export(*best)
            if best[0] == ".md":  # Or the reader would take its first heading for the title.
                return replace(whole, data=f"# {name}\n\n".encode(errors="replace") + whole.data)
            if whole.data.startswith(b"PK"):
                return whole
        except ServiceError as error:
            if error.status not in (400, 403):
                raise
        return replace(await export(*lighter), warnings=(_LOSSES[lighter[0]],))


def _is_readable(file: Json) -> bool:
    """Shortcuts aren't: they may lead out of the folder."""
    kind = file["mimeType"]
    return kind in _EXPORTS if kind.startswith(_GOOGLE) else is_document(_file_name(file))


def _file_name(file: Json) -> str:
    """Drive knows a file's type without a suffix, so renaming one often drops it."""
    name: str = file["name"]
    reader = format_for_media(file["mimeType"], name)
    # Any script or key is "text/plain" too.
    if not reader or format_for(name) or reader.module == "text":
        return name
    return name + reader.suffixes[0]


def _signed(setting: str) -> tuple[URL, str]:
    """Blocking. The token endpoint and a signed request to it, from a key's JSON or its file."""
    with suppress(OSError, ValueError, KeyError, TypeError, jwt.PyJWTError):
        is_inline = setting.startswith("{")
        text = setting if is_inline else Path(setting).expanduser().read_bytes()
        key, now = json.loads(text, strict=False), int(time.time())
        claims = {"iss": key["client_email"], "aud": key["token_uri"], "scope": _SCOPE}
        times = {"iat": now, "exp": now + 3600}
        return URL(key["token_uri"]), jwt.encode(claims | times, key["private_key"], "RS256")
    raise ScanError(f"{_KEY} should be the path of a service account's JSON key, or that JSON.")
