// From a sentence to its receipt, and from a citation to its source.

import { byId } from "./controls.js";

// In pixels: the space around a receipt, and the height of a line of the answer.
const GAP = 6;
const LINE = 30;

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
export function setUpReceipts() {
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
  document.addEventListener("click", revealCited);
  addEventListener("resize", () => shown?.isConnected && place(shown, partsOf(shown)));
}
