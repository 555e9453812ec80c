// The desk's forms are sent from here, so that whatever goes wrong, what was typed stays in place.

import { byId, leaveFor, onSubmit, post, say } from "./controls.js";
import { setUpReceipts } from "./receipts.js";

const SAID = "desk:said";
const REFRESH_MS = 2000;
const NAME = "desk:name";

async function send(form, fields) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const path = form.getAttribute("action");
  if (form.elements.wordings) fields.wordings = new FormData(form).getAll("wordings");
  const sending = fields.file ? upload(form, path, fields) : post(path, fields);
  const reply = await sending.catch((error) => offerToOverrule(form, error));
  // Storage may be forbidden.
  try {
    sessionStorage.setItem(SAID, JSON.stringify(reply));
  } finally {
    await leaveFor(reply.location ?? location.pathname + location.search);
  }
}

// The refusal says what saving would undo. Once that has been read, it may be done after all.
function offerToOverrule(form, error) {
  if (error.reply?.seen) {
    form.elements.seen.value = error.reply.seen;
    form.querySelector("button").textContent = "Save anyway";
  }
  throw error;
}

function signAs(name) {
  for (const field of document.querySelectorAll("[name=author]")) field.value = name;
  localStorage.setItem(NAME, name);
}

function upload(form, path, { file, collection }) {
  // A server that refuses in mid-upload may close the connection before its reason is read.
  if (file.size > Number(form.dataset.limit)) throw new Error(form.dataset.tooLarge);
  say("progress", "Reading…");
  return post(`${path}?${new URLSearchParams({ name: file.name, collection })}`, file);
}

function setUpForms(part) {
  for (const form of part.querySelectorAll("form[method=post]")) {
    onSubmit(form, (fields) => send(form, fields));
  }
}

// While a list shows work in progress, it is fetched again. The forms around it stay as typed.
async function keepListsFresh() {
  while (document.querySelector("[data-live] .badge.busy")) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    const html = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const list of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(list.id);
      if (!fresh || fresh.isEqualNode(list)) continue;
      list.replaceWith(fresh);
      setUpForms(fresh);
    }
  }
}

setUpForms(document.querySelector("main"));
keepListsFresh();
setUpReceipts();

document.addEventListener("input", ({ target }) => target.name === "author" && signAs(target.value));
signAs(localStorage.getItem(NAME) ?? "");

const { said, undo } = JSON.parse(sessionStorage.getItem(SAID) ?? "{}");
sessionStorage.removeItem(SAID);
if (said) {
  say("said", said);
  byId("said").focus();
}
if (undo) Object.assign(byId("undo"), { action: `/desk/undo/${undo}`, hidden: false });
