// The server renders and escapes all HTML. This script sends forms and puts that HTML in place.

export const byId = (id) => document.getElementById(id);
const LOST = "The connection to Redraft was lost. Trying again…";

export function say(id, message) {
  // A live region would read the same words out again.
  if (byId(id).textContent !== message) byId(id).textContent = message;
}

export async function post(path, body = {}) {
  const isFile = body instanceof File;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("Redraft can't be reached. Is it still running?");
  });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? `The server answered ${response.status}.`);
  return reply;
}

// A button that is really disabled would lose the keyboard's focus.
async function press(button, action) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  say("error", "");
  try {
    await action();
  } catch (error) {
    say("progress", "");
    say("error", error.message);
    byId("error").scrollIntoView({ block: "nearest" });
  } finally {
    button.removeAttribute("aria-disabled");
  }
}

export function onSubmit(form, send) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    press(form.querySelector("button"), () => send(Object.fromEntries(new FormData(form))));
  });
  form?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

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

// Change only what differs, so that focus, selection and opened passages outlast a snapshot.
function update(shown, wanted) {
  const nodes = [...wanted.childNodes];
  nodes.forEach((node, index) => {
    const old = shown.childNodes[index];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) return;
    else if (!isSameElement(old, node)) old.replaceWith(node);
    else {
      if (old.className !== node.className) old.className = node.className;
      update(old, node);
    }
  });
  while (shown.childNodes.length > nodes.length) shown.lastChild.remove();
}

function isSameElement(one, other) {
  if (!(one instanceof Element) || one.nodeName !== other.nodeName) return false;
  return [...one.getAttributeNames(), ...other.getAttributeNames()]
    .filter((name) => !["class", "open", "aria-disabled"].includes(name))
    .every((name) => one.getAttribute(name) === other.getAttribute(name));
}

function follow(run) {
  const events = new EventSource(`/page/runs/${run.dataset.id}`);
  events.onmessage = ({ data }) => {
    const { html, status, ended } = JSON.parse(data);
    const hadFocus = run.contains(document.activeElement);
    const template = document.createElement("template");
    template.innerHTML = html;
    update(run, template.content);
    if (hadFocus && !run.contains(document.activeElement)) byId("status").focus();
    if (byId("error").textContent === LOST) say("error", "");
    say("progress", status);
    if (ended) events.close();
  };
  events.onerror = () => {
    say("error", LOST);
    // A browser reconnects by itself, but not after an error page, such as a proxy's in a restart.
    if (events.readyState === EventSource.CLOSED) setTimeout(follow, 3000, run);
  };
}

async function copy(button) {
  if (navigator.clipboard) await navigator.clipboard.writeText(button.dataset.text);
  else {
    // Over plain HTTP, only localhost has the clipboard API.
    const put = (event) => {
      event.clipboardData.setData("text/plain", button.dataset.text);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
  }
  button.textContent = "Copied";
  say("progress", "Copied");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function reveal(source) {
  for (let part = source; part; part = part.parentElement.closest("details")) part.open = true;
}

export function revealCited({ target }) {
  if (target.matches("a.citation")) reveal(byId(target.hash.slice(1)));
}

function setUpRun(run) {
  const actions = {
    copy,
    stop: () => post(`/api/runs/${run.dataset.id}/cancel`),
    retry: async () => location.assign((await post(`/page/runs/${run.dataset.id}/retry`)).location),
  };
  run.addEventListener("click", ({ target }) => {
    if (target.dataset.action) press(target, () => actions[target.dataset.action](target));
  });
  run.addEventListener("click", revealCited);
  if ("live" in run.dataset) follow(run);
}

onSubmit(byId("ask"), ask);
onSubmit(byId("check"), check);
if (byId("run")) setUpRun(byId("run"));
const again = new URLSearchParams(location.search).get("again");
if (again && byId("ask")) reword(byId("ask"), again);
