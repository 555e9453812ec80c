"""What the desk posts: a call for a person, staff's reply to it, and bulletins for staff."""

from adapters.chat.actions import call_actions
from adapters.chat.content import Block, ChatLine, ChatView, Span
from adapters.chat.inline import literal, one_line
from adapters.chat.markdown import parse
from adapters.chat.sections import quoted, sections, texts, title, titled
from core.desk.messages import Bulletin, Call, StaffReply
from core.run import Run
from core.text.links import live_urls, urls_held
from core.text.wording import shortened

_EXCERPT = 200
_QUESTION = 500
_OPEN_POINTS = 4
_BULLETIN_LINE = 160


def call_view(run: Run, call: Call, *, link: str = "") -> ChatView:
    """The adapter puts the pings before it. In a staff channel, `link` leads to the answer."""
    live = live_urls(run)
    points = [shortened(one_line(point), _EXCERPT) for point in call.open_points if point.strip()]
    if len(points) > _OPEN_POINTS:
        points[_OPEN_POINTS - 1 :] = [f"and {len(points) - _OPEN_POINTS + 1:,} more"]
    again = " again" if call.number > 1 else ""
    heading = _linked(f"{one_line(call.asker) or 'Somebody'} asks for a person{again}", link)
    content = sections(
        [heading, *quoted(run.topic, _QUESTION, live)],
        titled("Searched", texts([shortened(one_line(call.searched), _EXCERPT)], live)),
        titled("Still open", (ChatLine(literal(point, live), lead="• ") for point in points)),
        texts([call.problem], frozenset()),
    )
    status = "Waiting" if call.state == "waiting" else f"{call.state.capitalize()} by {call.by}"
    return ChatView(content, status, call_actions(call))


def reply_view(reply: StaffReply) -> ChatView:
    name = one_line(reply.by.name)
    if not reply.text:
        return ChatView(tuple(texts([f"{name} has answered above."], frozenset())))
    return ChatView(
        sections([title(f"{name} answers:")], parse(reply.text, urls_held((), reply.text)))
    )


def bulletin_view(bulletin: Bulletin) -> ChatView:
    def lines(said: tuple[str, ...]) -> list[Block]:
        short = (shortened(one_line(line), _BULLETIN_LINE) for line in said)
        return [ChatLine(literal(line, frozenset()), quoted=True) for line in short if line]

    items = ([_linked(item.title, item.link), *lines(item.lines)] for item in bulletin.items)
    return ChatView(sections(*items))


def _linked(words: str, link: str) -> ChatLine:
    to_thread = (Span(" · "), Span("Open the thread", url=link)) if link else ()
    return ChatLine((*title(words).spans, *to_thread))
