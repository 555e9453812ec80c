// What a page shows of the server's state: the sign-in, and a model that is still getting ready.

import { byId, say } from "./controls.js";

async function refresh() {
  const state = await fetch("/page/state").then((reply) => reply.json()).catch(() => ({}));
  if ("signed_in" in state) byId("sign-out").hidden = !state.signed_in;
  if (!byId("model")) return;
  say("model", state.model ?? byId("model").textContent);
  if (state.model !== "") setTimeout(refresh, 1000);
}

refresh();
