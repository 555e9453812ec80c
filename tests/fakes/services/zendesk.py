"""A Zendesk help centre, whose public articles need no credential."""

from aiohttp import web

from tests.fakes.services.base import TOKEN, FakeService


class Zendesk(FakeService):
    kind, setting, root = "zendesk", "ZENDESK_CLIENT_SECRET", "/hc/en-us"
    access_token = "first"

    def routes(self):
        return [
            web.post("/oauth/tokens", self._token),
            web.get("/api/v2/help_center/{locale}/articles", self._list),
            web.get("/api/v2/help_center/{locale}/sections/{section}/articles", self._list),
        ]

    def env(self):
        return {"ZENDESK_CLIENT_ID": "redraft", self.setting: TOKEN}

    def admits(self, request):
        return request.headers.get("Authorization") in (None, f"Bearer {self.access_token}")

    def link(self, page):
        return f"{self.origin}/hc/en-us/articles/{page.id}-{page.title}"

    async def _token(self, request):
        grant = await request.json()
        assert (grant["grant_type"], grant["scope"]) == ("client_credentials", "read")
        if grant["client_secret"] != self.secret:
            return web.json_response({"error": "invalid_client"}, status=401)
        return {"access_token": self.access_token, "token_type": "bearer"}

    async def _list(self, request):
        locale, section = request.match_info["locale"], request.match_info.get("section")
        shown = [
            page
            for page in self.pages.values()
            if ("Authorization" in request.headers or (page.published and not page.restricted))
            and page.extra.get("locale", "en-us") == locale
            and section in (None, str(page.parent))
        ]
        pages, after = self.cut(shown, request.query.get("page[after]"))
        articles = [
            {
                "id": page.id,
                "title": page.title,
                "body": f"<p>{page.text}</p>",
                "locale": locale,
                "draft": not page.published,
                "user_segment_id": 9 if page.restricted else None,
                "html_url": self.link(page),
                "edited_at": page.edited,
                "updated_at": f"2026-12-01T00:00:{len(self.requests) % 60:02}Z",
            }
            for page in pages
        ]
        return {"articles": articles, "meta": {"has_more": bool(after), "after_cursor": after}}
