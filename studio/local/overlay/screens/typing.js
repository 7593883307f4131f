// Typing in the boxes: nothing typed is lost or lands elsewhere, and the hands can stay on the keyboard.

import { BOXES, TAG, cursor, parts, reveal } from "./text.js";

const PALETTE = ".hw-columns [data-shortcut]";
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;
const PAUSE = 1000;
let saving;

// As typing would, so that Ctrl+Z undoes it and Label Studio sees it.
const type = (text) => document.execCommand("insertText", false, text);
const letterOf = (key) => key.firstChild.textContent.replace(/^◌(?=.)/u, "");

function take(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** All lines of a box run as the book's do, even one that starts with a word of the other direction. */
export function setDirections() {
  const book = document.querySelector(".hw-root.hw-rtl");
  for (const { element, text } of parts().filter((part) => part.isBox)) {
    const plain = text.replace(TAG, ""), own = plain.match(RIGHT_TO_LEFT)?.length ?? 0;
    const others = plain.replace(RIGHT_TO_LEFT, "").match(/\p{L}/gu)?.length ?? 0;
    const direction = (book ? own || !others : own > others) ? "rtl" : "ltr";
    if (element.parentNode.dir !== direction) element.parentNode.dir = direction;
  }
}

// The palette starts with the four tags. A tag ends with its line, so each line is wrapped by itself.
function toggleStyle(box, index) {
  const [open, close] = [...document.querySelectorAll(PALETTE)].slice(2 * index, 2 * index + 2).map(letterOf);
  let { selectionStart: start, selectionEnd: end } = box;
  if (box.value.slice(0, start).endsWith(open) && box.value.startsWith(close, end)) {
    box.setSelectionRange(start -= open.length, end += close.length);
  }
  const chosen = box.value.slice(start, end), bare = chosen.replaceAll(open, "").replaceAll(close, "");
  if (!chosen) {
    type(open + close);
    box.setSelectionRange(start + open.length, start + open.length);
    return;
  }
  const styled = bare === chosen ? chosen.replace(/\S(?:.*\S)?/g, (words) => open + words + close) : bare;
  type(styled);
  box.setSelectionRange(start, start + styled.length);
}

// Down from the last line of a box, or up from its first, goes on in the next.
function crossBoxes(event) {
  const down = event.key === "ArrowDown", { part, offset } = cursor() ?? {}, all = parts();
  if (part?.element !== event.target) return;
  const row = (at) => part.range(at, at + 1).getBoundingClientRect().top;
  const next = all[all.findIndex(({ element }) => element === part.element) + (down ? 1 : -1)];
  if (!next || Math.abs(row(offset) - row(down ? part.text.length : 0)) > 10) return;
  take(event);
  const start = down ? 0 : next.startOf(next.lines.length - 1);
  next.select(start, start);
}

addEventListener("keydown", (event) => {
  const box = event.target, command = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  if (event.isComposing || !box.matches?.(".hw-root textarea, .hw-root input")) return;
  // By its place where the layout has no Latin letters.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const style = ["b", "i"].indexOf(letter.toLowerCase());
  if (event.key === "Escape") {
    event.stopImmediatePropagation(); // Label Studio would discard what was typed
  } else if (command && event.key === "Enter") {
    take(event);
    box.blur();
    setTimeout(() => document.querySelector("button[name=submit]")?.click());
  } else if (command && style >= 0 && document.querySelector(PALETTE)) {
    take(event);
    toggleStyle(box, style);
  } else if (/^Arrow(Up|Down)$/.test(event.key) && !event.shiftKey) {
    crossBoxes(event);
  }
  if (/^(Arrow|Page|Enter$)/.test(event.key)) requestAnimationFrame(() => cursor()?.part.isBox && reveal(cursor()));
}, true);

// Label Studio's palette types into the last column that had the focus, even while the header has it.
addEventListener("mousedown", (event) => event.target.closest?.(PALETTE) && event.preventDefault(), true);
addEventListener("click", (event) => {
  const key = event.target.closest?.(PALETTE), box = document.activeElement;
  if (!key) return;
  take(event);
  if (!box.matches(".hw-root textarea, .hw-root input")) return;
  const index = [...document.querySelectorAll(PALETTE)].indexOf(key);
  if (index < 4 && box.selectionStart !== box.selectionEnd) toggleStyle(box, index >> 1);
  else type(letterOf(key));
}, true);

// Label Studio saves a box only when the focus leaves it, and a column can take half an hour.
addEventListener("input", ({ target, isComposing }) => {
  clearTimeout(saving);
  if (!isComposing) saveSoon(target);
}, true);
addEventListener("compositionend", ({ target }) => saveSoon(target), true);

function saveSoon(box) {
  if (!box.matches(BOXES)) return;
  saving = setTimeout(() => box.dispatchEvent(new FocusEvent("focusout", { bubbles: true })), PAUSE);
}
