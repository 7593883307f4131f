/** Drawing one entry, with the match marked and its print cut from the scans. */

import { add, book, type Crop, type Field } from "./data";
import { foldCharacter } from "./search";
import { label, say } from "./words";

const UNLABELLED = new Set([
  "lexical-unit",
  "modern",
  "order",
  "pronunciation",
  "subentry",
  "grammatical-info",
  "sense",
  "gloss",
  "definition",
  "example",
  "translation",
]);
const OWN_LINE = new Set(["subentry", "sense", "example"]);
const MEANINGS = new Set(["gloss", "definition"]);

export function drawEntry(list: HTMLElement, index: number, pattern?: RegExp, showPrint = false): void {
  const entry = book.entries[index];
  if (!entry) return;
  const [id, fields, page, scan, status, crops] = entry;
  const article = add(list, "article");
  const address = book.scans[scan]?.[0];
  const pageName = /^\d+$/.test(page) ? say("page", { number: page }) : page;
  if (address) add(article, "a", pageName, { className: "page", href: address, target: "_blank", title: say("scan") });
  else if (page) add(article, "span", pageName, { className: "page" });
  let line = add(article, "div");
  for (const word of status.match(/\w+/g) ?? []) add(line, "small", say(word), { className: "status" });
  for (const field of fields) {
    const kind = book.markers[field[0]]?.[1] ?? "";
    const opensPart = kind === "grammatical-info" && line.querySelector(".gloss, .definition, .example");
    if (OWN_LINE.has(kind) || opensPart) line = add(article, "div", "", { className: "line" });
    drawField(line, field, id, pattern);
  }
  if (crops.length) drawPrint(article, crops, showPrint);
}

function drawField(line: HTMLElement, [code, text, target]: Field, id: string, pattern?: RegExp): void {
  const [name, kind, lang] = book.markers[code] ?? [code, "", ""];
  if (MEANINGS.has(kind) && MEANINGS.has(line.lastElementChild?.className ?? "")) line.append("· ");
  const holder = UNLABELLED.has(kind) ? line : add(line, "span", "", { className: "named", dir: "auto" });
  if (holder !== line) add(holder, "small", `${label(name)}:\u00a0`);
  const linked = kind === "lexical-unit" ? id : book.entries[target ?? -1]?.[0];
  const properties = { className: kind, title: label(name), dir: "auto", lang };
  const value = linked
    ? add(holder, "a", "", { ...properties, href: `#${linked}` })
    : add(holder, "span", "", properties);
  if (typeof text === "string") drawMarked(value, text, pattern);
  else
    for (const [part, style] of text)
      drawMarked(add(value, "span", "", { className: `style-${style}` }), part, pattern);
  line.append(" ");
}

/** Append the text, with a <mark> around each part that the pattern matches in any way of typing it. */
function drawMarked(parent: HTMLElement, text: string, pattern?: RegExp): void {
  if (!pattern) {
    parent.append(text);
    return;
  }
  const letters = text.match(/.\p{M}*/gsu) ?? [];
  const marked = letters.map(() => false);
  for (const table of book.folding) {
    const typed = letters.map((letter) => foldCharacter(letter, table));
    const sources = [-1, ...typed.flatMap((part, at) => Array<number>(part.length).fill(at)), -1];
    for (const match of ` ${typed.join("")} `.matchAll(pattern)) {
      const end = (match.index ?? 0) + match[0].length;
      const first = sources[end - match[0].trimStart().length] ?? 0;
      let last = sources[end - 1] ?? 0;
      while (typed[last + 1] === "") last++;
      marked.fill(true, first, last + 1);
    }
  }
  let start = 0;
  letters.forEach((_, at) => {
    if (marked[at] === marked[at + 1]) return;
    const part = letters.slice(start, at + 1).join("");
    if (marked[at]) add(parent, "mark", part);
    else parent.append(part);
    start = at + 1;
  });
}

/** A scan is only loaded once its print is opened. */
function drawPrint(article: HTMLElement, crops: Crop[], open: boolean): void {
  const details = add(article, "details", "", { open });
  add(details, "summary", say("print"));
  const draw = () => {
    if (details.childElementCount === 1) for (const crop of crops) drawCrop(details, crop);
  };
  if (open) draw();
  details.addEventListener("toggle", draw);
}

function drawCrop(parent: HTMLElement, [scan, left, top, right, bottom]: Crop): void {
  const [src, scanWidth] = book.scans[scan] ?? ["", 0];
  const [width, height] = [right - left, bottom - top];
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const frame = add(parent, "div", "", { className: "crop" });
  add(frame, "div").style.paddingTop = percent(height, width);
  Object.assign(add(frame, "img", "", { src, alt: say("print") }).style, {
    width: percent(scanWidth, width),
    left: percent(-left, width),
    top: percent(-top, height),
  });
}
