// The scan, enlarged to one column, with the printed line marked and level with the line being corrected.

import { match } from "./match.js";
import { TAG, columns, cursor, make, placeNear, reveal, view } from "./text.js";

// In CSS pixels from one printed line to the next. The text gets the same, so that its lines lie beside theirs.
const GOOD_PITCH = 29, LEAST_PITCH = 26, MOST_PITCH = 36;
const WHOLE = [{ left: 0, right: 1 }];
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Lens {
  #print; #printed = []; #shape; #browsed; #zoom = 1; #following = true;

  constructor(pane, source) {
    Object.assign(this, { pane, source, root: pane.closest(".hw-root") });
    this.picture = make("img", { src: source, alt: "The scan", draggable: false });
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => this.#read(data);
    worker.postMessage(source, [port2]);
    this.mark = make("div", { className: "hw-mark" });
    this.band = make("div", { className: "hw-band" });
    this.sheet = make("div", { className: "hw-sheet", onclick: (event) => this.#goToText(event) });
    this.window = make("div", { className: "hw-lens" });
    this.tools = make("div", { className: "hw-lens-tools", onmousedown: (event) => event.preventDefault() });
    this.#addButton("Whole page", "The whole scan, or the lines being corrected", ({ target }) => {
      this.#following = pane.classList.toggle("hw-following");
      target.textContent = this.#following ? "Whole page" : "Follow the text";
    });
    this.#addButton("−", "Smaller", () => { this.#zoom = Math.max(this.#zoom / 1.4, 0.5); });
    this.#addButton("+", "Larger", () => { this.#zoom = Math.min(this.#zoom * 1.4, 4); });
    this.sheet.append(this.picture, this.mark);
    this.window.append(this.sheet);
    pane.append(this.window, this.tools);
    this.root.querySelector(".hw-work").append(this.band);
  }

  remove() {
    for (const element of [this.window, this.tools, this.band]) element.remove();
    this.pane.classList.remove("hw-following");
  }

  /** Aims at the cursor if that is in view, else at the pointer's line, else at the middle one. */
  follow(pointerY) {
    if (!this.#print || !this.window.isConnected) return;
    if (!columns().length) return this.#browse();
    this.#match();
    const { top, bottom } = view(), here = cursor(), at = here?.part.rectOf(here.line);
    const place = at?.bottom > top && at.top < bottom ? here : placeNear(pointerY ?? (top + bottom) / 2);
    const rect = place.part.rectOf(place.line), work = this.band.parentNode.getBoundingClientRect();
    Object.assign(this.band.style, { top: `${rect.top - work.top - 2}px`, height: `${rect.height + 4}px` });
    if (this.#following) this.#aim(place, (rect.top + rect.bottom) / 2);
  }

  #addButton(textContent, title, act) {
    const onclick = (event) => { act(event); this.follow(); };
    this.tools.append(make("button", { type: "button", textContent, title, onclick }));
  }

  async #read(print) {
    await this.picture.decode();
    this.#print = print;
    if (!this.window.isConnected) return;
    this.pane.classList.add("hw-following");
    this.follow();
  }

  // Only when lines come or go, so that the mark holds still while a line is retyped.
  #match() {
    const texts = columns().map((part) => part.lines.map((line) => line.replace(TAG, "")));
    const shape = texts.map((lines) => lines.length).join();
    if (shape === this.#shape) return;
    const first = this.#shape === undefined;
    this.#shape = shape;
    this.#printed = match(texts, this.#print, this.root.matches(".hw-rtl"));
    if (first) this.#fitText();
  }

  #fitText() {
    const widest = Math.max(...this.#printed.map((lines) => this.#extent(lines).width), 0.1);
    // Labelled text needs more room than plain.
    const wanted = ((columns()[0].isBox ? GOOD_PITCH : LEAST_PITCH) * widest) / this.#print.pitch / this.root.clientWidth;
    this.root.style.setProperty("--hw-scan", `${clamp(100 * wanted, 40, 56)}%`);
    const pitch = clamp(this.#scale(widest) * this.#print.pitch, LEAST_PITCH, MOST_PITCH);
    this.root.style.setProperty("--hw-pitch", `${pitch}px`);
  }

  #extent(lines) {
    const left = Math.min(...lines.map((line) => line.left)), right = Math.max(...lines.map((line) => line.right));
    return { middle: (left + right) / 2, width: right - left + this.#print.pitch };
  }

  // The picture's width in pixels at which this share of it fills the lens.
  #scale(width) {
    return Math.min(this.window.clientWidth / width, MOST_PITCH / this.#print.pitch);
  }

  // Beside the parse rules there is no line to follow: the print fills the lens, and is scrolled by hand.
  #browse() {
    const lines = this.#print.layouts[0].flat(), { middle, width } = this.#extent(lines.length ? lines : WHOLE);
    const scale = this.#scale(width) * this.#zoom, frame = this.window.getBoundingClientRect();
    if (scale === this.#browsed || !scale) return;
    const y = this.#browsed ? (frame.top - this.sheet.getBoundingClientRect().top) / this.#browsed : lines[0]?.y ?? 0;
    this.sheet.style.width = `${scale}px`;
    this.#put(middle * scale, y * scale, frame.top + (this.#browsed ? 0 : 2 * MOST_PITCH));
    this.#browsed = scale;
  }

  // Brings a point of the picture to the middle of the lens, at a height in the window.
  #put(x, y, level) {
    const sheet = this.sheet.getBoundingClientRect(), frame = this.window.getBoundingClientRect();
    this.window.scrollBy(sheet.left + x - frame.left - this.window.clientWidth / 2, sheet.top + y - level);
  }

  // The printed line of a place, and the lines whose width must be in view with it.
  #target({ part, line }) {
    if (!this.#printed.length) return { beside: WHOLE, y: 0 };
    const beside = this.#printed[columns().findIndex(({ element }) => element === part.element)];
    if (beside) return { beside, printed: beside[line], y: beside[line].y };
    const body = this.#printed.flat(), heights = body.map(({ y }) => y), apart = 2 * this.#print.pitch;
    return { beside: body, y: part.role === "header" ? Math.min(...heights) - apart : Math.max(...heights) + apart };
  }

  #aim(place, level) {
    const { beside, printed, y } = this.#target(place), { middle, width } = this.#extent(beside);
    const scale = this.#scale(width) * this.#zoom, frame = this.window.getBoundingClientRect();
    this.sheet.style.width = `${scale}px`;
    this.mark.hidden = !printed;
    if (printed) {
      const height = 1.15 * this.#print.pitch * scale;
      Object.assign(this.mark.style, {
        left: `${((printed.left + printed.right) / 2 - 1) * scale}px`, width: `${2 * scale}px`,
        top: `${y * scale - height / 2}px`, height: `${height}px`, rotate: `${printed.slope}rad`,
      });
    }
    const spare = Math.max(width * scale - this.window.clientWidth, 0), edge = 0.8 * this.#print.pitch * scale;
    const x = middle * scale + (this.#across(place) - 0.5) * spare;
    this.#put(x, y * scale, clamp(level, frame.top + edge, frame.top + this.window.clientHeight - edge));
  }

  // How far across its line the cursor is. An enlarged line no longer fits, and is shown there.
  #across({ part, line, offset }) {
    const share = offset === undefined ? 0 : (offset - part.startOf(line)) / (part.lines[line].length || 1);
    return this.root.matches(".hw-rtl") ? 1 - share : share;
  }

  #goToText(event) {
    const sheet = this.sheet.getBoundingClientRect();
    const x = (event.clientX - sheet.left) / sheet.width, y = (event.clientY - sheet.top) / sheet.width;
    const places = columns().flatMap((part, column) => (this.#printed[column] ?? []).map((printed, line) => {
      const { middle, width } = this.#extent(this.#printed[column]);
      return { part, line, away: Math.abs(printed.y - y) + Math.max(Math.abs(middle - x) - width / 2, 0) };
    }));
    if (!places.length) return;
    const place = places.reduce((a, b) => (b.away < a.away ? b : a)), start = place.part.startOf(place.line);
    place.part.select(start, start);
    reveal(place);
  }
}
