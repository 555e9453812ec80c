// Sending a form or pressing a button, and saying what came of it.

export const byId = (id) => document.getElementById(id);

export function say(id, message) {
  // A live region would read the same words out again.
  if (byId(id).textContent !== message) byId(id).textContent = message;
}

class SignedOut extends Error {}

// `isFinal`: Redraft itself refused, so nothing was stored. After a lost reply, nobody knows.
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
  if (response.ok) return reply;
  if (response.status === 401) throw new SignedOut("Your sign-in has ended.");
  const error = new Error(reply.error ?? `The server answered ${response.status}.`);
  throw Object.assign(error, { reply, isFinal: "error" in reply });
}

// Stays pending, so that the button stays pressed while a slow network fetches the next page.
export function leaveFor(address) {
  location.assign(address);
  return new Promise((resolve) => {
    addEventListener("pageshow", resolve, { once: true }); // Back may restore this very page.
    setTimeout(resolve, 30_000); // The person may have stopped the loading.
  });
}

// In another tab, so that what was typed here stays.
function signInLink() {
  const link = { href: "/sign-in", target: "_blank", textContent: "Sign in again in a new tab" };
  return Object.assign(document.createElement("a"), link);
}

// A button that is really disabled would lose the keyboard's focus.
async function press(button, action) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  const alert = button.form?.querySelector("[role=alert]") ?? byId("error");
  alert.textContent = "";
  try {
    await action();
  } catch (error) {
    say("progress", "");
    alert.textContent = error.message;
    if (error instanceof SignedOut) alert.append(" ", signInLink(), ", and then try again here.");
    alert.scrollIntoView({ block: "nearest" });
  } finally {
    button.removeAttribute("aria-disabled");
  }
}

// `part` is a form, or an element that a form may arrive in later.
export function onSubmit(part, send) {
  part?.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    press(form.querySelector("button"), () => send(Object.fromEntries(new FormData(form))));
  });
  part?.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) target.closest("form")?.requestSubmit();
  });
}

export function onAction(part, actions) {
  part?.addEventListener("click", ({ target }) => {
    if (target.dataset.action) press(target, () => actions[target.dataset.action](target));
  });
}
