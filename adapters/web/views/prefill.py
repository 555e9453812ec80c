"""What a form starts with, as a link to it can say."""

from urllib.parse import urlencode

from pydantic import ConfigDict

from adapters.web.bodies import RequestBody, Text
from core.desk.approved import channel_of
from core.knowledge.access import SAMPLE_COLLECTION
from core.run import Run, SearchScope


class Prefill(RequestBody):
    model_config = ConfigDict(strict=False)

    text: Text = ""
    mode: Text = ""
    collection: Text = ""
    """Empty stands for all."""
    documents_only: bool | None = None
    """None leaves it as it was last set in this browser."""

    @classmethod
    def like(cls, run: Run) -> "Prefill":
        """An empty form with the run's mode and scope."""
        if run.scope is None:
            return cls(mode=run.mode)
        names = _indexed(run.scope)
        collection = names[0] if len(names) == 1 else ""
        return cls(mode=run.mode, collection=collection, documents_only=run.scope.documents_only)

    def url(self, path: str) -> str:
        return f"{path}?{urlencode(self.model_dump(exclude_defaults=True))}"


def collection_label(name: str) -> str:
    return {"": "All collections", SAMPLE_COLLECTION: "Sample handbook"}.get(name, name)


def scope_line(run: Run) -> str:
    """Such as "Mode: answer · Collection: billing · Documents only"."""
    parts = [f"Mode: {run.mode}"]
    if run.scope and run.scope.collections is None:
        parts.append(collection_label(""))
    elif run.scope:
        names = [collection_label(name) for name in _indexed(run.scope)]
        parts.append(f"Collection{'s' * (len(names) > 1)}: {', '.join(names) or 'none'}")
    if run.scope and run.scope.documents_only:
        parts.append("Documents only")
    return " · ".join(parts)


def _indexed(scope: SearchScope) -> list[str]:
    return [name for name in scope.collections or () if not channel_of(name)]
