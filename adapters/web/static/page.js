// The server renders and escapes all HTML. This script sends forms and puts that HTML in place.

export const byId = (id) => document.getElementById(id);
const LOST = "The connection to Redraft was lost. Trying again…";
// In pixels: the space around a receipt, and the height of a line of the answer.
const GAP = 6;
const LINE = 30;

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

function revealCited({ target }) {
  const link = target.closest("a[href^='#source-']");
  if (link) reveal(byId(link.hash.slice(1)));
}

// Below its sentence, or above where there is more room. It floats, so that no text moves.
function place(receipt, parts, pointerY) {
  const boxes = parts.map((part) => part.getBoundingClientRect());
  let top = Math.min(...boxes.map((box) => box.top));
  let bottom = Math.max(...boxes.map((box) => box.bottom));
  if (bottom - top > innerHeight / 2) {
    // Neither side of so tall a sentence has room, so the receipt goes by one line of it.
    const middle = pointerY ?? Math.max(top, 0) + LINE / 2;
    [top, bottom] = [middle - LINE / 2, middle + LINE / 2];
  }
  const [above, below] = [top - 2 * GAP, innerHeight - bottom - 2 * GAP];
  receipt.style.maxHeight = "";
  const isBelow = receipt.offsetHeight <= below || below >= above;
  receipt.style.maxHeight = `${isBelow ? below : above}px`;
  const card = receipt.offsetParent.getBoundingClientRect();
  const left = Math.min(boxes[0].left - card.left, card.width - receipt.offsetWidth) - 2 * GAP;
  receipt.style.left = `${Math.max(left, -1)}px`;
  receipt.style.top = `${(isBelow ? bottom + GAP : top - GAP - receipt.offsetHeight) - card.top}px`;
  const quote = receipt.querySelector("mark");
  if (!quote) return;
  const cutOff = quote.offsetTop + quote.offsetHeight + GAP - receipt.clientHeight;
  receipt.scrollTop = Math.min(cutOff, quote.offsetTop - GAP);
}

// The listeners are on the document, because sentences arrive with a snapshot or a verdict.
function setUpReceipts() {
  let shown, pointed, timer;
  const partsOf = (receipt) => [...document.querySelectorAll(`[data-receipt="${receipt.id}"]`)];
  const receiptAt = (element) =>
    element.closest(".receipt") ?? byId(element.closest(".sentence")?.dataset.receipt);

  function show(receipt, pointerY) {
    const losesFocus = receipt !== shown && shown?.contains(document.activeElement);
    if (losesFocus) partsOf(shown)[0].focus({ preventScroll: true });
    clearTimeout(timer);
    if (receipt === shown) return;
    for (const each of [shown, receipt].filter(Boolean)) {
      each.hidden = each !== receipt;
      for (const part of partsOf(each)) part.classList.toggle("active", each === receipt);
    }
    shown = receipt;
    if (receipt) place(receipt, partsOf(receipt), pointerY);
  }

  function showAfter(delay, receipt, pointerY) {
    clearTimeout(timer);
    timer = setTimeout(show, delay, receipt, pointerY);
  }

  document.addEventListener("pointermove", ({ target, pointerType, buttons, clientY }) => {
    const receipt = receiptAt(target);
    if (pointerType === "touch" || buttons || receipt === pointed) return;
    pointed = receipt;
    const isFocused = shown && shown === receiptAt(document.activeElement);
    // The delay lets the pointer cross another sentence on its way into the receipt.
    showAfter(shown ? 200 : 80, receipt ?? (isFocused ? shown : null), clientY);
  });
  // Safari on a phone sends no click for a tap on plain text.
  document.addEventListener("pointerup", ({ target }) => receiptAt(target) || show(null));
  document.addEventListener("click", ({ target, clientY }) => {
    show(target.closest("a, button") ? null : receiptAt(target), clientY);
  });
  document.addEventListener("focusin", ({ target }) => {
    // The browser scrolls to the focused sentence only after this event.
    if (target.matches(":focus-visible")) showAfter(0, receiptAt(target));
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") show(null);
    if (key === "Enter" && target.matches(".sentence")) {
      show(receiptAt(target));
      shown.focus({ preventScroll: true });
    }
  });
  addEventListener("resize", () => shown?.isConnected && place(shown, partsOf(shown)));
}

function onAction(part, actions) {
  part?.addEventListener("click", ({ target }) => {
    if (target.dataset.action) press(target, () => actions[target.dataset.action](target));
  });
}

function setUpRun(run) {
  onAction(run, {
    copy,
    stop: () => post(`/api/runs/${run.dataset.id}/cancel`),
    retry: async () => location.assign((await post(`/page/runs/${run.dataset.id}/retry`)).location),
  });
  if ("live" in run.dataset) follow(run);
}

onSubmit(byId("ask"), ask);
onSubmit(byId("check"), check);
onAction(byId("verdict"), { copy });
document.addEventListener("click", revealCited);
setUpReceipts();
if (byId("run")) setUpRun(byId("run"));
const again = new URLSearchParams(location.search).get("again");
if (again && byId("ask")) reword(byId("ask"), again);
