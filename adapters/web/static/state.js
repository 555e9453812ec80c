// What every page shows of the server's state.

import { byId } from "./controls.js";

const state = await (await fetch("/page/state")).json();
byId("sign-out").hidden = !state.signed_in;
