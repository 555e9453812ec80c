"""One question at a time, through Slack, against the scripted model."""

import asyncio
import re
import time

from bench.aws import questions
from bench.speed.scripted import ScriptedModel, burst, served, spread
from tests.fakes.slack import FakeSlack

ROUNDS = 5


async def _through_slack(slack, model, text):
    """The times to the first message and the final edit, in floors, and what that shows."""
    began = time.perf_counter()
    question = await slack.mention(text)
    message = (await slack.until(lambda: slack.answers(question)))[0]
    first = time.perf_counter() - began
    await slack.until(lambda: "👍" in str(message.buttons) or ":+1:" in str(message.buttons))
    final = time.perf_counter() - began
    await slack.until(lambda: len(slack.answers(question)) > 1)
    floor = model.take_floor()
    return first / floor, final / floor, message.shown


async def one_at_a_time(data, index):
    async with ScriptedModel() as model, FakeSlack() as bare, FakeSlack() as sourced:
        env = {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "true"}
        async with (
            served(env | bare.env),
            served(env | sourced.env, index=index),
            served(env, textbook=True) as textbook,
        ):
            await asyncio.gather(bare.connected(), sourced.connected())
            asked = iter(item["question"] for item in questions(data))
            rounds, passed_over = [], 0
            while len(rounds) <= ROUNDS:
                *with_documents, shown = await _through_slack(sourced, model, next(asked))
                if not re.search(r"Passed review · (\d+) of \1 statements? backed", shown):
                    passed_over += 1
                    continue
                text = f"Why does the valley change in {'very ' * len(rounds)}old age?"
                *without, shown = await _through_slack(bare, model, text)
                assert "Passed review" in shown, shown
                [seconds] = await burst(textbook, [text])
                rounds.append((*without, *with_documents, seconds / model.take_floor()))
    first, final, sourced_first, sourced_final, baseline = zip(*rounds[1:], strict=True)
    print("One at a time, against the floor. The first round is a warm-up.")
    for name, ratios in (
        ("Redraft to the final edit", final),
        ("Redraft with the AWS pages", sourced_final),
        ("Textbook, to its HTTP reply", baseline),
        ("First visible message", first),
        ("First visible message, AWS", sourced_first),
    ):
        print(f"  {name:30}{spread(ratios)}")
    print(f"  AWS questions passed over, as their scripted draft didn't pass: {passed_over}")
