"""The documents of a GitHub repository, on one branch and under one path."""

import base64
import re
from collections.abc import AsyncIterator, Mapping
from functools import partial
from urllib.parse import quote

from adapters.formats import format_for
from adapters.formats.names import is_hidden
from adapters.sources.api import Json, ServiceError
from adapters.sources.connector import Connector, Entry, Fetched, Listed, is_document
from core.errors import ScanError

_ADDRESS = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?(?:/(?:tree|blob)/(.+?))?/?")
_SYMBOLIC_LINK = "120000"


class GitHub(Connector):
    service = "GitHub"
    fix = (
        "Check the url. For a private repository, set GITHUB_TOKEN to a token that has not "
        "expired and may read its Contents."
    )

    def read_url(self, api_url: str | None) -> str:
        if not (found := _ADDRESS.fullmatch(self.url.path)):
            raise self.bad_url(
                "a repository or a folder, such as https://github.com/acme/app/tree/main/docs"
            )
        self._repository = found[1]
        self._branch_and_path = found[2].split("/") if found[2] else []
        host = str(self.url.host).removeprefix("www.")
        is_hosted = host == "github.com" or host.endswith(".ghe.com")
        own = f"https://api.{host}" if is_hosted else f"{self.url.origin()}/api/v3"
        return f"{api_url or own}/repos/{self._repository}"

    async def sign_in(self) -> dict[str, str]:
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
        token = self.credentials.get("GITHUB_TOKEN")
        return headers | ({"Authorization": f"Bearer {token}"} if token else {})

    async def locate(self) -> None:
        """A branch's name may hold slashes, so only GitHub can say where the path begins."""
        repository = await self.api.get("")
        parts = self._branch_and_path or [repository["default_branch"]]
        for length in range(1, len(parts) + 1):
            self._branch, self._path = "/".join(parts[:length]), "/".join(parts[length:])
            if tree := await self.api.find(f"git/trees/{quote(self._branch)}", {"recursive": 1}):
                self._tree = tree
                return
        raise ScanError(f"{self._repository} has no branch or tag {parts[0]}. {self.fix}")

    async def listing(self, known: Mapping[str, str]) -> AsyncIterator[list[Entry]]:
        async for files in self._files(self._tree, quote(self._branch), ""):
            yield [
                Listed(
                    self._link(path), file["sha"], partial(self._fetch, path, file), file["size"]
                )
                for path, file in files.items()
                if file["type"] == "blob" and file["mode"] != _SYMBOLIC_LINK and self._wants(path)
            ]

    async def _files(self, tree: Json, name: str, prefix: str) -> AsyncIterator[dict[str, Json]]:
        """A tree's entries by their paths. One that was too large is read folder by folder."""
        is_whole = not tree.get("truncated")
        if not is_whole and (tree := await self.api.get(f"git/trees/{name}")).get("truncated"):
            raise ScanError(f"GitHub can't list all of {prefix or './'}: it has too many files.")
        entries = {prefix + each["path"]: each for each in tree["tree"]}
        yield entries
        for path, entry in () if is_whole else entries.items():
            if entry["type"] == "tree" and (_under(path, self._path) or _under(self._path, path)):
                inner = await self.api.get(f"git/trees/{entry['sha']}", {"recursive": 1})
                async for files in self._files(inner, entry["sha"], f"{path}/"):
                    yield files

    def _wants(self, path: str) -> bool:
        """In a repository, JSON and archives are far more often code's than people's."""
        reader = format_for(path)
        if not _under(path, self._path) or not reader or reader.holds_many:
            return False
        below = path.removeprefix(self._path).split("/")
        return is_document(path.rpartition("/")[2]) and not any(map(is_hidden, below))

    def _link(self, path: str) -> str:
        return f"{self.url.origin()}/{self._repository}/blob/{quote(f'{self._branch}/{path}')}"

    async def _fetch(self, path: str, file: Json) -> Fetched:
        blob = await self.api.get(f"git/blobs/{file['sha']}")
        return Fetched(
            name=path.rpartition("/")[2],
            data=base64.b64decode(blob["content"]),
            url=self._link(path),
            updated=await self._last_commit_date(path),
        )

    async def _last_commit_date(self, path: str) -> str:
        """Empty if GitHub can't tell, as a long history may time out. The text is still of use."""
        try:
            query: Json = {"sha": self._branch, "path": path, "per_page": 1}
            commits = await self.api.get("commits", query)
        except ServiceError:
            return ""
        return str(commits[0]["commit"]["committer"]["date"]) if commits else ""


def _under(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
