"""What the tests of readers and sources share."""

import io
import zipfile

from adapters.formats.reading import read_here, refusal
from core.errors import ScanError
from core.knowledge.document import Document, Skipped, Unchanged


def items(name, data):
    """As `read_file` gives them, but read in this process, where a test can lower a limit."""
    data = data.encode() if isinstance(data, str) else data
    if cause := refusal(name, len(data)):
        return [Skipped(path=name, cause=cause)]
    return [item for item in read_here(name, data) if not isinstance(item, str)]


def document(name, data):
    [item] = items(name, data)
    assert isinstance(item, Document), item
    return item


def cause(name, data):
    [item] = items(name, data)
    assert isinstance(item, Skipped), item
    return item.cause


def text_of(read):
    return "\n\n".join(passage.text for passage in read.passages)


def paragraphs(name, data):
    return text_of(document(name, data)).split("\n\n")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def saved(office_file):
    buffer = io.BytesIO()
    office_file.save(buffer)
    return buffer.getvalue()


class Index:
    """Keeps documents by the rules of `DocumentSource.scan`. Paths are given without `prefix`."""

    def __init__(self, source, prefix=""):
        self.source, self._prefix, self._documents = source, prefix, {}

    def refresh(self):
        self.read, self.skipped, self.error = [], {}, ""
        named = set()
        try:
            for item in self.source.scan({p: d.fingerprint for p, d in self._documents.items()}):
                named.add(item.path)
                if isinstance(item, Skipped):
                    self.skipped[item.path.removeprefix(self._prefix)] = item.cause
                elif not isinstance(item, Unchanged):
                    self._documents[item.path] = item
                    self.read.append(item.path.removeprefix(self._prefix))
        except ScanError as error:
            self.error = str(error)
        else:
            self._documents = {p: d for p, d in self._documents.items() if p in named}
        return self

    def __getitem__(self, path):
        return self._documents[self._prefix + path]

    @property
    def texts(self):
        return {p.removeprefix(self._prefix): text_of(d) for p, d in self._documents.items()}
