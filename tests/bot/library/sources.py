from core.knowledge.document import Document, Passage, Skipped, Unchanged
from core.knowledge.search import Query

HANDBOOK = {
    "refunds.md": "Refunds on annual plans are paid within 30 days of purchase.",
    "sign-in.md": "To reset a password, choose Forgot password. The link expires in an hour.",
    "shipping.md": "Orders leave the warehouse within two business days.",
}


class Pages:
    """A source. A page is a passage, a list of passages, a `Skipped`, or an error to raise."""

    def __init__(self, pages, address="/pages"):
        self.address = address
        self._pages = pages

    def scan(self, known):
        for path, page in self._pages.items():
            if isinstance(page, Exception):
                raise page
            if isinstance(page, Skipped):
                yield page
            elif known.get(path) == str(hash(repr(page))):
                yield Unchanged(path=path)
            else:
                texts = [page] if isinstance(page, str) else page
                passages = tuple(Passage(text=text) for text in texts)
                fingerprint = str(hash(repr(page)))
                yield Document(path=path, title="", passages=passages, fingerprint=fingerprint)


async def search(library, text, collections=None, **options):
    return await library.search(Query(text=text, collections=collections, **options))


async def paths(library, text, collections=None, **options):
    found = await search(library, text, collections, **options)
    return [source.document for source in found.sources]


async def states(library):
    return {listing.path: listing.state for listing in await library.documents()}


def write(folder, pages):
    for path, text in pages.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder
