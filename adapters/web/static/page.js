// The server renders and escapes all HTML. This script sends forms and puts that HTML in place.

import { copy } from "./clipboard.js";
import { byId, onAction, onSubmit, post, say } from "./controls.js";
import { watch } from "./live.js";
import { setUpReceipts } from "./receipts.js";

async function ask(fields) {
  const scope = {
    collection: fields.collection.trim() || null,
    documents_only: "documents_only" in fields,
  };
  const reply = await post("/page/ask", { topic: fields.topic, mode: fields.mode, ...scope });
  // A run doesn't hold its scope, so the tab keeps it for a rewording. Storage may be forbidden.
  try {
    sessionStorage.setItem(reply.location, JSON.stringify(scope));
  } finally {
    location.assign(reply.location);
  }
}

function reword(form, runId) {
  const { topic, collection, documents_only } = form.elements;
  topic.selectionStart = topic.value.length;
  const scope = JSON.parse(sessionStorage.getItem(`/runs/${runId}`)) ?? {};
  collection.value = scope.collection ?? "";
  documents_only.checked = scope.documents_only;
  collection.closest("details").open = scope.collection || scope.documents_only;
}

async function check(fields) {
  byId("verdict").replaceChildren();
  say("progress", "Checking…");
  const reply = await post("/page/check", {
    answer: fields.answer,
    question: fields.question,
    sources: fields.source.trim() ? [fields.source] : null,
    collection: fields.collection.trim() || null,
    use_model: "use_model" in fields,
  });
  say("progress", "");
  byId("verdict").innerHTML = reply.html;
  byId("verdict").querySelector("h2").focus();
}

function setUpRun(run) {
  onAction(run, {
    copy,
    stop: () => post(`/api/runs/${run.dataset.id}/cancel`),
    retry: async () => location.assign((await post(`/page/runs/${run.dataset.id}/retry`)).location),
  });
  onSubmit(run, async ({ topic }) => {
    location.assign((await post("/page/ask", { topic, follows: run.dataset.id })).location);
  });
  if ("live" in run.dataset) watch(run);
}

onSubmit(byId("ask"), ask);
onSubmit(byId("check"), check);
onAction(byId("verdict"), { copy });
setUpReceipts();
if (byId("run")) setUpRun(byId("run"));
const again = new URLSearchParams(location.search).get("again");
if (again && byId("ask")) reword(byId("ask"), again);
