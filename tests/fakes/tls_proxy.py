"""A reverse proxy on loopback that ends TLS, and can lose or delay a reply."""

import ssl
import subprocess
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer


class TlsProxy:
    """Like nginx by default, it sends the server's own address as the Host."""

    def __init__(self, session):
        self.url = None
        self.instead = {}
        """By path: an async function that is awaited once, after the server has answered. A
        response that it returns replaces the server's."""
        self._session = session

    async def forward(self, request):
        headers = {k: v for k, v in request.headers.items() if k.lower() != "host"}
        sending = {"headers": headers, "data": await request.read(), "allow_redirects": False}
        async with self._session.request(request.method, request.raw_path, **sending) as reply:
            if (act := self.instead.pop(request.path, None)) and (other := await act()) is not None:
                return other
            response = web.StreamResponse(status=reply.status, headers=reply.headers)
            await response.prepare(request)
            async for piece in reply.content.iter_any():
                await response.write(piece)
            return response


@asynccontextmanager
async def tls_proxy(upstream, folder):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    async with aiohttp.ClientSession(upstream, cookie_jar=aiohttp.DummyCookieJar()) as session:
        proxy, app = TlsProxy(session), web.Application()
        app.router.add_route("*", "/{path:.*}", proxy.forward)
        server = TestServer(app, host="127.0.0.1")
        await server.start_server(ssl=context, shutdown_timeout=0.1)
        proxy.url = f"https://localhost:{server.port}"
        try:
            yield proxy
        finally:
            await server.close()
