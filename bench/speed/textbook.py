"""The baseline: a LangGraph graph of writer, reviewer and reviser, with whole rewrites.

As a module it serves `POST /api/run` on the endpoint in INFERENCE_BASE_URL, with a SQLite
checkpointer, one shared client and aiohttp as that client's transport.
"""

import asyncio
import json
import os
import uuid
from typing import TypedDict

from aiohttp import web
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph

BRIEFS = {
    "writer": "You are the writer. Answer the question, citing any sources like [1].",
    "reviewer": "You are the reviewer. Check the draft for accuracy, logic and completeness. "
    'Reply with JSON only: {"decision": "pass" or "revise", "feedback": "one or two sentences"}.',
    "reviser": "You are the reviser. Rewrite the draft so that it meets the feedback. "
    "Reply with the new text only.",
}


class State(TypedDict, total=False):
    question: str
    sources: str
    draft: str
    known_error: str
    """Given, the first review asks for a revision and the reviser hears of it."""
    feedback: str
    revisions: int


def graph(call, checkpointer):
    """`call` takes a role, its brief and a prompt, and gives the model's text."""

    def prompt(state, *keys):
        return "\n\n".join(f"{key.title()}:\n{state[key]}" for key in keys if state.get(key))

    async def ask(role, state, *keys):
        return await call(role, BRIEFS[role], prompt(state, "sources", "question", *keys))

    async def write(state):
        return {"draft": state.get("draft") or await ask("writer", state), "revisions": 0}

    async def review(state):
        verdict = json.loads(await ask("reviewer", state, "draft"))
        objection = verdict["feedback"] if verdict["decision"] == "revise" else ""
        return {"feedback": f"{objection} {state.get('known_error', '')}".strip()}

    async def revise(state):
        draft = await ask("reviser", state, "draft", "feedback")
        return {"draft": draft, "revisions": state["revisions"] + 1, "known_error": ""}

    builder = StateGraph(State)
    for node in (write, review, revise):
        builder.add_node(node)
    builder.add_edge(START, "write").add_edge("write", "review").add_edge("revise", "review")
    builder.add_conditional_edges(
        "review", lambda state: "revise" if state["feedback"] and state["revisions"] < 2 else END
    )
    return builder.compile(checkpointer=checkpointer)


async def run(compiled, **state):
    return await compiled.ainvoke(state, {"configurable": {"thread_id": uuid.uuid4().hex}})


async def serve():
    from langchain_openai import ChatOpenAI
    from openai import DefaultAioHttpClient

    model = ChatOpenAI(
        base_url=os.environ["INFERENCE_BASE_URL"],
        api_key="none",
        http_async_client=DefaultAioHttpClient(),
    )

    async def call(role, brief, text):
        messages = [("system", brief), ("user", text)]
        return (await model.ainvoke(messages, extra_headers={"X-Redraft-Role": role})).content

    async with AsyncSqliteSaver.from_conn_string("textbook.db") as checkpointer:
        compiled = graph(call, checkpointer)

        async def answer(request):
            state = await run(compiled, question=(await request.json())["topic"])
            return web.json_response({"outcome": "passed", "answer": state["draft"]})

        app = web.Application()
        app.router.add_post("/api/run", answer)
        await (runner := web.AppRunner(app, access_log=None)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        print(json.dumps({"message": f"The textbook loop is at {url}"}), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve())
