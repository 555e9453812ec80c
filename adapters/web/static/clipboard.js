// The Copy buttons. Each holds what it copies: a text, and perhaps HTML for rich editors.

import { say } from "./controls.js";

export async function copy(button) {
  const { text, html } = button.dataset;
  await write(Object.entries({ "text/plain": text, ...(html && { "text/html": html }) }));
  say("progress", "Copied");
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

async function write(formats) {
  if (navigator.clipboard && window.ClipboardItem) {
    const blobs = formats.map(([type, data]) => [type, new Blob([data], { type })]);
    return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  }
  // Over plain HTTP, only localhost has the clipboard API.
  const put = (event) => {
    for (const [type, data] of formats) event.clipboardData.setData(type, data);
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  if (!isCopied) throw new Error("The browser refused to copy.");
}
