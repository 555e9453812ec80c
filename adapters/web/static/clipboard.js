// The Copy buttons. Each holds what it copies.

import { say } from "./controls.js";

export async function copy(button) {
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
