// The words that the notes name: marked in the text, and one key or click away.

import { TAG, columns, make, parts, reveal } from "./text.js";

const NOTES = ".hw-notes [data-testid=htx-textbox-content]";
// As label_configs/codec/boxes.py writes them.
const NOTE = /^(?:(Header|Footer)|Column (\d+), line (\d+)|Line (\d+)): “\u2068(.+?)…?\u2069” (.*)$/su;
let shown = -1;

export const button = make("button", { type: "button", className: "hw-next", onclick: next });
export const reason = make("div", { className: "hw-reason" });

/** A word that has been corrected is no longer found, and so loses its mark. */
export function markDoubts() {
  const doubts = find();
  CSS.highlights?.set("hw-doubt", new Highlight(...doubts.map(({ part, start, end }) => part.range(start, end))));
  button.hidden = !doubts.length;
  button.textContent = `Next doubtful word (F8) · ${doubts.length}`;
}

export function forgetDoubts() {
  shown = -1;
  reason.textContent = "";
}

function next() {
  const doubts = find();
  show(doubts.find(({ index }) => index > shown) ?? doubts[0]);
}

function show(doubt) {
  if (!doubt) return;
  const { part, start, end } = doubt;
  shown = doubt.index;
  part.select(start, end);
  part.range(start, end).startContainer.parentElement.closest(".htx-highlight:not(.__active)")?.click();
  reveal({ part, line: part.lineAt(start) });
  reason.textContent = doubt.note;
}

function noteNodes() {
  const box = document.querySelector(NOTES), nodes = [];
  const walker = box && document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (walker?.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

function find() {
  const all = parts(), body = columns();
  return noteNodes().flatMap((node, index) => {
    const [, margin, column = 1, inColumn, alone, quote, why] = NOTE.exec(node.data) ?? [];
    const part = margin ? all.find(({ role }) => role === margin.toLowerCase()) : body[column - 1];
    const found = quote && part && locate(part, quote, (inColumn ?? alone ?? 1) - 1);
    return found ? { ...found, part, index, node, note: `“\u2068${quote}\u2069” ${why}` } : [];
  });
}

// On its line, or close by if lines have been added or removed. A whole word wins over part of one.
function locate(part, quote, line) {
  const letters = [...quote].map((letter) => `\\u{${letter.codePointAt(0).toString(16)}}`).join(`(?:${TAG.source})*`);
  const whole = new RegExp(`(?<![\\p{L}\\p{M}])${letters}(?![\\p{L}\\p{M}])`, "u"), lines = part.lines;
  const tries = [[0, whole], [0, new RegExp(letters, "u")], ...[1, -1, 2, -2].map((away) => [away, whole])];
  for (const [away, pattern] of tries) {
    const found = pattern.exec(lines[line + away] ?? ""), start = found && part.startOf(line + away) + found.index;
    if (found) return { start, end: start + found[0].length };
  }
}

addEventListener("keydown", (event) => {
  if (event.key === "F8" && button.isConnected) next();
  else reason.textContent = "";
}, true);

addEventListener("click", ({ target, clientY }) => {
  if (!target.closest?.(NOTES)) return;
  show(find().find(({ node }) => {
    const range = new Range();
    range.selectNode(node);
    return range.getBoundingClientRect().top <= clientY && clientY <= range.getBoundingClientRect().bottom;
  }));
});
