"""One question at a time, and 200 at once, against the scripted model."""

import asyncio
import statistics
import time

from bench.aws import questions
from bench.speed.scripted import FLOOR, burst, model_server, served, spread
from tests.fakes.slack import FakeSlack

ROUNDS, BURSTS, AT_ONCE = 10, 5, 200


async def _through_slack(slack, text):
    """Seconds to the first message and to the final edit, and what that shows."""
    began = time.perf_counter()
    question = await slack.mention(text)
    message = (await slack.until(lambda: slack.answers(question)))[0]
    first = time.perf_counter() - began
    await slack.until(lambda: "👍" in str(message.buttons) or ":+1:" in str(message.buttons))
    final = time.perf_counter() - began
    await slack.until(lambda: len(slack.answers(question)) > 1)
    return first, final, message.shown


async def one_at_a_time(data, index):
    async with model_server() as model, FakeSlack() as bare, FakeSlack() as sourced:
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
                *with_documents, shown = await _through_slack(sourced, next(asked))
                if "Passed review · the reviewer gave no evidence" not in shown:
                    passed_over += 1
                    continue
                text = f"Why does the valley change in {'very ' * len(rounds)}old age?"
                *without, shown = await _through_slack(bare, text)
                assert "Passed review" in shown, shown
                rounds.append((*without, *with_documents, *await burst(textbook, [text])))
    first, final, sourced_first, sourced_final, baseline = zip(*rounds[1:], strict=True)
    print(f"One at a time, scripted. The floor is {FLOOR:.2f} s; the first round is a warm-up.")
    for name, seconds in (
        ("Redraft to the final edit", final),
        ("Redraft with the AWS pages", sourced_final),
        ("Textbook, to its HTTP reply", baseline),
        ("First visible message", first),
        ("First visible message, AWS", sourced_first),
    ):
        print(f"  {name:30}{spread([each / FLOOR for each in seconds])}")
    print(f"  AWS questions passed over, as their scripted draft didn't pass: {passed_over}")


async def at_once(_data, _index):
    async with model_server() as model:
        env = {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "true"}
        async with served(env) as ours, served(env, textbook=True) as textbook:
            slowest = {ours: [], textbook: []}
            for number in range(BURSTS + 1):
                for worker in (ours, textbook)[:: 1 if number % 2 else -1]:
                    texts = [f"Why does valley {number}-{n} change?" for n in range(AT_ONCE)]
                    seconds = await burst(worker, texts)
                    slowest[worker].append(statistics.quantiles(seconds, n=20)[-1])
                    await asyncio.sleep(3)
    mine, theirs = slowest[ours][1:], slowest[textbook][1:]
    print(f"{AT_ONCE} at once, scripted, 95th percentile. The first burst is a warm-up.")
    print(f"  {'Redraft / floor':30}{spread([each / FLOOR for each in mine])}")
    print(f"  {'Textbook / floor':30}{spread([each / FLOOR for each in theirs])}")
    print(
        f"  {'Redraft / textbook':30}{spread([a / b for a, b in zip(mine, theirs, strict=True)])}"
    )
