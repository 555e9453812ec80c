"""The Bolt app: which handler takes which event, command, shortcut or dialog."""

import re
from collections.abc import Awaitable, Callable, Coroutine

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult

from adapters.chat.actions import LABELS
from adapters.slack.api import Api, Payload, sdk_logger
from adapters.slack.interactions import SlackInteractions
from adapters.slack.manifest import CHECK_SHORTCUT, DRAFT_SHORTCUT, SAVE_SHORTCUT, SEND_SHORTCUT
from adapters.slack.questions import Questions

_ANY = re.compile(".*")

_Listener = Callable[..., Awaitable[BoltResponse]]


def bolt_app(api: Api, questions: Questions, interactions: SlackInteractions) -> AsyncApp:
    def afterwards(serve: Callable[[Payload], Coroutine[object, object, None]]) -> _Listener:
        async def listener(body: Payload) -> BoltResponse:
            interactions.background.start(serve(body))
            return BoltResponse(status=200)

        return listener

    async def on_submission(body: Payload) -> BoltResponse:
        # An empty body closes the modal.
        return BoltResponse(status=200, body=await interactions.on_submission(body) or "")

    async def authorize() -> AuthorizeResult:
        # Bolt's own look-up acknowledges, and so loses, an event that arrives during an outage.
        identity = await api.identity()
        return AuthorizeResult(
            enterprise_id=None,
            team_id=identity.team,
            bot_user_id=identity.user,
            bot_id=identity.bot,
            bot_token=api.client.token,
        )

    app = AsyncApp(
        name="adapters.slack.sdk",
        logger=sdk_logger(),
        client=api.client,
        authorize=authorize,
        # Otherwise Bolt acknowledges first, and a crash before the store loses the question.
        process_before_response=True,
        # `SlackPlatform.handle_http` checks the signature, before anything parses the body.
        request_verification_enabled=False,
        attaching_conversation_kwargs_enabled=False,
    )
    app.event("app_mention")(_listener(questions.on_mention))
    app.event("message")(_listener(questions.on_message))
    # Slack switches off an app that leaves too many events unacknowledged.
    app.event(_ANY)(_acknowledge)
    # Any name will do, for a workspace where another app has taken /ask.
    app.command(_ANY)(_listener(questions.on_command))
    for action in LABELS:
        app.action(action)(_listener(interactions.on_click))
    app.message_shortcut(CHECK_SHORTCUT)(afterwards(interactions.check))
    app.message_shortcut(DRAFT_SHORTCUT)(afterwards(interactions.draft))
    app.message_shortcut(SAVE_SHORTCUT)(afterwards(interactions.save))
    app.message_shortcut(SEND_SHORTCUT)(afterwards(interactions.send))
    app.view_submission(_ANY)(on_submission)
    return app


def _listener(handle: Callable[[Payload], Awaitable[bool]]) -> _Listener:
    async def listener(body: Payload, request: AsyncBoltRequest) -> BoltResponse:
        envelope = {
            "is_ext_shared_channel": body.get("is_ext_shared_channel"),
            "retry_num": next(iter(request.headers.get("x-slack-retry-num", ())), "0"),
        }
        # Over Socket Mode, any status but 200 means that no acknowledgement is sent.
        return BoltResponse(status=200 if await handle(body.get("event", body) | envelope) else 503)

    return listener


async def _acknowledge() -> BoltResponse:
    return BoltResponse(status=200)
