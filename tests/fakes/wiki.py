"""A little of MediaWiki's API on loopback, for the faults that a real wiki won't show on demand."""

import asyncio

from aiohttp import web
from aiohttp.test_utils import RawTestServer


class FakeWiki:
    """`script` holds what the next requests get: a response, seconds of delay, or None as usual."""

    def __init__(self, **extracts):
        self.extracts = extracts
        self.revision = 7
        self.site = "https://wiki.example"
        self.script = []
        self.requests = []
        self.delay = 0.0
        self.most_at_once = 0
        self._at_once = 0
        self._server = RawTestServer(self._handle, host="127.0.0.1")

    async def __aenter__(self):
        await self._server.start_server()
        self.url = str(self._server.make_url("/w/api.php"))
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def asked(self, parameter):
        return [request.query[parameter] for request in self.requests if parameter in request.query]

    async def _handle(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else None
        if isinstance(step, web.Response):
            return step
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(step or self.delay)
        finally:
            self._at_once -= 1
        response = web.json_response({"batchcomplete": True, **self._answer(request.query)})
        response.enable_compression()
        return response

    def _answer(self, query):
        if "meta" in query:
            general = {"sitename": "Fakewiki", "generator": "MediaWiki 1.43.0"}
            return {"query": {"general": general, "extensions": [{"name": "TextExtracts"}]}}
        if "titles" in query:
            titles = query["titles"].split("|")
        else:
            words = query["gsrsearch"].split()
            titles = [
                title
                for title, text in self.extracts.items()
                if all(word in text.lower() for word in words)
            ]
        pages = [self._page(title, n, query) for n, title in enumerate(titles, 1)]
        return {"query": {"pages": pages}} if pages else {}

    def _page(self, title, index, query):
        page = {"ns": 0, "title": title, "index": index}
        if title not in self.extracts:
            return page | {"missing": True}
        page |= {"lastrevid": self.revision, "canonicalurl": f"{self.site}/wiki/{title}"}
        return page | ({"extract": self.extracts[title]} if "extracts" in query["prop"] else {})
