// Keeping a run's page up to date until the run ends.

import { byId, say } from "./controls.js";

const LOST = "The connection to Redraft was lost. Trying again…";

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

export function watch(run) {
  const events = new EventSource(`/page/runs/${run.dataset.id}`);
  events.onmessage = ({ data }) => {
    const { html, scope, status, ended } = JSON.parse(data);
    const hadFocus = run.contains(document.activeElement);
    const template = document.createElement("template");
    template.innerHTML = html;
    update(run, template.content);
    if (hadFocus && !run.contains(document.activeElement)) byId("status").focus();
    if (byId("error").textContent === LOST) say("error", "");
    say("scope", scope);
    say("progress", status);
    if (ended) events.close();
  };
  events.onerror = async () => {
    // A browser reconnects by itself, but not after an error page, such as a proxy's in a restart.
    if (events.readyState === EventSource.CLOSED) {
      const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
      // No outage: the sign-in has ended or the run is deleted, and the page will say which.
      if ([401, 404].includes(page?.status)) return location.reload();
      setTimeout(watch, 3000, run);
    }
    say("error", LOST);
  };
}
