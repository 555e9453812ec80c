import pytest

from tests.fakes.chat import Chat
from tests.fakes.model import ScriptedModel
from tests.harness import assistant_for

TOML = """
[channels."slack:C1"]
staff = ["USTAFF"]
documents_only = true
"""


@pytest.fixture
async def chat(tmp_path, request):
    """A chat with the real assistant, and so the real desk, behind it."""
    model = ScriptedModel(writer=["Annual plans can be refunded within 30 days [1]."])
    env = getattr(request, "param", None)
    async with assistant_for(tmp_path, model, toml=TOML, env=env) as assistant:
        yield Chat(assistant)
