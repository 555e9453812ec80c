// The server renders and escapes all HTML. This script sends forms and puts that HTML in place.

import { copy } from "./clipboard.js";
import { byId, leaveFor, onAction, onSubmit, post, say } from "./controls.js";
import { watch } from "./live.js";
import { setUpReceipts } from "./receipts.js";

const DOCUMENTS_ONLY = "ask:documents-only";

const follow = async (path) => leaveFor((await post(path)).location);

// A question keeps its key until its fate is known, so that sending it again starts no second run.
const keys = new Map();
addEventListener("pageshow", () => keys.clear());

async function start(question) {
  const sent = JSON.stringify(question);
  if (!keys.has(sent)) keys.set(sent, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const reply = await post("/page/ask", { ...question, key: keys.get(sent) }).catch((error) => {
    if (error.isFinal) keys.delete(sent);
    throw error;
  });
  await leaveFor(reply.location);
}

function setUpAsk(form) {
  const { topic, documents_only: box } = form.elements;
  onSubmit(form, (fields) =>
    start({ ...fields, collection: fields.collection || null, documents_only: box.checked }),
  );
  topic.selectionStart = topic.value.length;
  // Storage may be forbidden, so this comes last. An address that gives the scope goes first.
  box.addEventListener("change", () => localStorage.setItem(DOCUMENTS_ONLY, box.checked));
  if (!box.closest("[data-given]")) box.checked = localStorage.getItem(DOCUMENTS_ONLY) === "true";
}

function setUpCheck(form, verdict) {
  const contents = () => JSON.stringify([...new FormData(form)]);
  let checked;
  const markIfEdited = () => verdict.classList.toggle("edited", contents() !== checked);
  form.addEventListener("input", markIfEdited);
  onAction(verdict, { copy });
  onSubmit(form, async (fields) => {
    checked = contents();
    verdict.replaceChildren();
    say("progress", "Checking…");
    const reply = await post("/page/check", {
      answer: fields.answer,
      question: fields.question,
      sources: fields.source.trim() ? [fields.source] : null,
      collection: fields.collection || null,
      use_model: "use_model" in fields,
    });
    say("progress", "");
    verdict.innerHTML = reply.html;
    if (!markIfEdited()) verdict.querySelector("h2").focus();
  });
}

function setUpRun(run) {
  onAction(run, {
    copy,
    stop: () => post(`/api/runs/${run.dataset.id}/cancel`),
    retry: () => follow(`/page/runs/${run.dataset.id}/retry`),
  });
  onSubmit(run, ({ topic }) => start({ topic, follows: run.dataset.id }));
  if ("live" in run.dataset) watch(run);
}

setUpReceipts();
if (byId("run")) setUpRun(byId("run"));
onAction(byId("sample"), {
  load: () => follow("/page/sample/load"),
  remove: () => follow("/page/sample/remove"),
});
if (byId("check")) setUpCheck(byId("check"), byId("verdict"));
if (byId("ask")) setUpAsk(byId("ask"));
