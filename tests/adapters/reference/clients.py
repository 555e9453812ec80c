from contextlib import asynccontextmanager

from adapters.reference.mediawiki import MediaWiki


@asynccontextmanager
async def client_for(url, *, contact="ops@example.com"):
    reference = MediaWiki(url, contact=contact)
    try:
        yield reference
    finally:
        await reference.close()
