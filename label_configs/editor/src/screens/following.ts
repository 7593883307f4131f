// Keeps the scan beside the text: asks the backend where each line is printed, and aims at the current one.

import type { EditorView, ViewUpdate } from "@codemirror/view";
import { encode } from "../model/codec";
import { caretAt, linesOf } from "../model/content";
import { changesBetween } from "../model/differences";
import { debounced } from "../shell/dom";
import { select } from "../text/commands";
import { type Box, printedLines, printField, setPrint } from "../text/print";
import { contentField } from "../text/state";
import type { Scan } from "./scan";
import type { Host } from "./screen";

const PAUSE_MS = 400;
const RETRY_MS = 15_000;

interface Geometry {
  width: number;
  height: number;
  /** One for each line that is not blank. */
  lines: (Box | null)[];
}

export class Follower {
  #pointerY: number | undefined;
  #frame = 0;
  #stopped = false;
  readonly #askSoon = debounced(PAUSE_MS, () => this.#ask());

  constructor(
    private readonly view: EditorView,
    private readonly scan: Scan,
    private readonly host: Host,
  ) {
    scan.onPoint = (x, y) => this.#goToText(x, y);
    view.scrollDOM.addEventListener("scroll", () => this.#aimSoon());
    view.scrollDOM.addEventListener("mousemove", ({ clientY }) => {
      this.#pointerY = clientY;
      if (!this.#caretIsInView()) this.#aimSoon();
    });
    void this.#ask();
  }

  update({ state, startState, docChanged }: ViewUpdate): void {
    // Only when lines come or go, so that the mark holds still while a line is retyped.
    const shape = ({ text, styles }: { text: string; styles: string }) =>
      linesOf(text)
        .map(({ from, to }) => `${styles[from - 1]}${from < to}`)
        .join();
    const [now, before] = [state.field(contentField), startState.field(contentField)];
    if (now !== before && (shape(now) !== shape(before) || (docChanged && !state.field(printField)))) this.#askSoon();
    this.#aimSoon();
  }

  stop(): void {
    this.#stopped = true;
    cancelAnimationFrame(this.#frame);
  }

  async #ask(): Promise<void> {
    if (this.#stopped) return;
    const asked = this.view.state.field(contentField);
    const result = encode(this.host.data, { ...asked, spans: [], comment: "", noText: false });
    const reply = await this.host.backend<{ geometry: Geometry | null }>("geometry", { result }).catch(() => undefined);
    if (!reply) setTimeout(this.#askSoon, RETRY_MS);
    if (!reply?.geometry || this.#stopped) return;
    const { width, height, lines: boxes } = reply.geometry;
    const since = changesBetween(asked.text, this.view.state.field(contentField).text);
    const inked = linesOf(asked.text).filter(({ from, to }) => asked.text.slice(from, to).trim());
    const lines = inked.flatMap(({ from }, index) =>
      boxes[index] ? { at: since.mapPos(from, -1), box: boxes[index] } : [],
    );
    this.view.dispatch({ effects: setPrint.of({ width, height, lines }) });
  }

  #aimSoon(): void {
    cancelAnimationFrame(this.#frame);
    if (!this.#stopped) this.#frame = requestAnimationFrame(() => this.#aim());
  }

  #caretIsInView(): boolean {
    const [caret, frame] = [
      this.view.coordsAtPos(this.view.state.selection.main.head),
      this.view.scrollDOM.getBoundingClientRect(),
    ];
    return caret !== null && caret.bottom > frame.top && caret.top < frame.bottom;
  }

  /** At the caret if that is in view, else at the pointer's line, else at the middle one. */
  #aim(): void {
    const { view } = this;
    const [print, frame] = [view.state.field(printField), view.scrollDOM.getBoundingClientRect()];
    const y = this.#pointerY ?? (frame.top + frame.bottom) / 2;
    const at = this.#caretIsInView()
      ? view.state.selection.main.head
      : view.lineBlockAtHeight(y - view.documentTop).from;
    const [text, printed] = [view.state.doc.lineAt(at), printedLines(view.state)];
    const nearest = [...printed.keys()].sort((a, b) => Math.abs(a - text.number) - Math.abs(b - text.number))[0];
    const [line, place] = [printed.get(nearest ?? 0), view.coordsAtPos(text.from)];
    if (!print || !line || !place) return;
    const along = (at - text.from) / (text.length || 1);
    const across = view.dom.dir === "rtl" ? 1 - along : along;
    this.scan.follow({ print, line, across, exact: nearest === text.number, level: (place.top + place.bottom) / 2 });
  }

  #goToText(x: number, y: number): void {
    const print = this.view.state.field(printField);
    if (!print) return;
    const outside = (at: number, least: number, most: number) => Math.max(least - at, at - most, 0);
    const lines = [...printedLines(this.view.state).values()].map(({ from, box, column }) => ({
      from,
      away:
        Math.abs(y * print.height - (box.top + box.bottom) / 2) +
        10 * outside(x * print.width, column.left, column.right),
    }));
    const nearest = lines.sort((a, b) => a.away - b.away)[0];
    if (nearest) select(this.view, caretAt(nearest.from));
    this.view.focus();
  }
}
