// The text on screen, alike for both stages: its parts, their lines, and where those are.

export const BOXES = ".hw-root [data-testid=htx-textbox-input]";
export const TAG = /<\/?[bi]>|[❰❱⟅⟆\u2060]/giu;
const copies = new WeakMap();

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** A box of the transcript, or a column of the fields screen. Offsets count its `text`, tags included. */
export class Part {
  constructor(element) {
    this.element = element;
    this.isBox = element.matches("textarea");
    this.role = this.isBox ? element.name.split(":")[0] : "columns";
  }

  get text() {
    return this.isBox ? this.element.value : this.element.textContent.replace(/\n$/, "");
  }

  get lines() {
    return this.text.split("\n");
  }

  lineAt(offset) {
    return this.text.slice(0, offset).split("\n").length - 1;
  }

  startOf(line) {
    return this.lines.slice(0, line).reduce((at, text) => at + text.length + 1, 0);
  }

  range(start, end) {
    const walker = document.createTreeWalker(this.#shown(), NodeFilter.SHOW_TEXT), range = new Range();
    for (let at = 0, node; (node = walker.nextNode()); at += node.length) {
      if (at <= start && start < at + node.length) range.setStart(node, start - at);
      if (at < end && end <= at + node.length) range.setEnd(node, end - at);
    }
    return range;
  }

  /** Where a line is in the window. A line that wraps is as high as all its rows. */
  rectOf(line) {
    const start = this.startOf(line);
    return this.range(start, start + (this.lines[line].length || 1)).getBoundingClientRect();
  }

  lineNear(y) {
    let low = 0, high = this.lines.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rectOf(middle).bottom + this.rectOf(middle + 1).top < 2 * y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  offsetOf(node, offset) {
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  }

  select(start, end) {
    if (this.isBox) {
      this.element.focus({ preventScroll: true });
      this.element.setSelectionRange(start, end);
    } else {
      const range = this.range(start, start + 1);
      getSelection().collapse(range.startContainer, range.startOffset);
    }
  }

  // A box tells nothing of where its letters are, so an invisible copy of its text lies over it.
  #shown() {
    if (!this.isBox) return this.element;
    if (!copies.has(this.element)) {
      copies.set(this.element, make("div", { className: "hw-copy", ariaHidden: "true" }));
      this.element.after(copies.get(this.element));
    }
    const copy = copies.get(this.element), text = `${this.text}\n`;
    if (copy.textContent !== text) copy.textContent = text;
    return copy;
  }
}

/** In reading order: header, columns, footer. */
export function parts() {
  const boxes = ["header", "columns", "footer"].map((name) => `${BOXES}[name^="${name}:"]`);
  return [...boxes, ".hw-text .hw-column"]
    .flatMap((selector) => [...document.querySelectorAll(selector)].map((element) => new Part(element)));
}

export const columns = () => parts().filter((part) => part.role === "columns");

/** The part and line that hold the caret, the end of a selection, or the selected span. */
export function cursor() {
  const all = parts(), box = all.find((part) => part.element === document.activeElement);
  if (box) {
    const { selectionStart, selectionEnd, selectionDirection } = box.element;
    // A selected line includes its line break, and the next line is not meant.
    const last = Math.max(selectionEnd - 1, selectionStart);
    return placeAt(box, selectionDirection === "backward" ? selectionStart : last);
  }
  const { focusNode, focusOffset } = getSelection(), holder = (node) => all.find((part) => part.element.contains(node));
  if (holder(focusNode)) return placeAt(holder(focusNode), holder(focusNode).offsetOf(focusNode, focusOffset));
  const span = document.querySelector(".hw-text .htx-highlight.__active");
  return holder(span) && placeAt(holder(span), holder(span).offsetOf(span, 0));
}

const placeAt = (part, offset) => ({ part, offset, line: part.lineAt(offset) });

/** The line of a column that lies at a height in the window, or else the nearest. */
export function placeNear(y) {
  const all = columns(), part = all.findLast(({ element }) => element.getBoundingClientRect().top <= y) ?? all[0];
  return { part, line: part.lineNear(y) };
}

/** The heights between which text is not hidden by the palette, the labels or the Submit bar. */
export function view() {
  const scroller = document.querySelector(".hw-root").closest(".lsf-main-content");
  const { top } = scroller.getBoundingClientRect();
  const bottom = document.querySelector(".lsf-bottombar")?.getBoundingClientRect().top ?? innerHeight;
  const last = [...document.querySelectorAll(".hw-bar, .hw-columns [data-shortcut]")].at(-1);
  const stuck = last && last.getBoundingClientRect().top <= top + parseFloat(getComputedStyle(last).top) + 1;
  return { scroller, bottom, top: stuck ? last.getBoundingClientRect().bottom : top };
}

/** Scrolls as little as shows a line with a few of its neighbours. */
export function reveal({ part, line }) {
  const { scroller, top, bottom } = view(), rect = part.rectOf(line), room = (bottom - top) / 5;
  scroller.scrollBy(0, Math.min(rect.top - top - room, 0) || Math.max(rect.bottom - bottom + room, 0));
}
