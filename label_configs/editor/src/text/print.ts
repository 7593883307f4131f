// Where each line of the text is printed on the scan, and that print shown above the line.

import { type EditorState, type Extension, type Range as Placed, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { h } from "../shell/dom";
import { linesField } from "./decorations";

/** In pixels of the scan, as dictionary/geometry.py has them. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly slope: number;
}

export interface Print {
  readonly width: number;
  readonly height: number;
  /** Each box with the start of its line in the text. */
  readonly lines: readonly { at: number; box: Box }[];
}

export const setPrint = StateEffect.define<Print>();

export const printField = StateField.define<Print | undefined>({
  create: () => undefined,
  update(print, change) {
    for (const effect of change.effects) if (effect.is(setPrint)) return effect.value;
    if (!print || !change.docChanged) return print;
    return { ...print, lines: print.lines.map(({ at, box }) => ({ at: change.changes.mapPos(at, -1), box })) };
  },
});

export interface PrintedLine {
  readonly from: number;
  readonly box: Box;
  /** The left and right edges of its column. */
  readonly column: { left: number; right: number };
}

/** By line number, counted from 1. A line with no print is absent. */
export function printedLines(state: EditorState): Map<number, PrintedLine> {
  const lines = state.field(linesField);
  const columns = new Map<string, { left: number; right: number }>();
  const found = new Map<number, PrintedLine>();
  for (const { at, box } of state.field(printField)?.lines ?? []) {
    const { number, from } = state.doc.lineAt(at);
    const key = `${lines[number - 1]?.part} ${lines[number - 1]?.column}`;
    const column = columns.get(key) ?? { left: box.left, right: box.right };
    Object.assign(column, { left: Math.min(column.left, box.left), right: Math.max(column.right, box.right) });
    columns.set(key, column);
    if (!found.has(number)) found.set(number, { from, box, column });
  }
  return found;
}

/** The height of a typical printed line. */
export function lineHeight({ lines }: Print): number {
  const heights = lines.map(({ box }) => box.bottom - box.top).sort((a, b) => a - b);
  return heights[heights.length >> 1] ?? 1;
}

/** A printed line is enlarged to at most this many CSS pixels in height. */
export const LARGEST_LINE_PX = 30;
/** What is shown around a line's box, in line heights: accents and ink often lie outside it. */
const MARGIN = 0.2;

class Strip extends WidgetType {
  constructor(
    readonly source: string,
    readonly scanWidth: number,
    readonly line: PrintedLine,
    readonly unit: number,
  ) {
    super();
  }

  override eq({ line }: Strip): boolean {
    return (
      line.box === this.line.box &&
      line.column.left === this.line.column.left &&
      line.column.right === this.line.column.right
    );
  }

  override get estimatedHeight(): number {
    return LARGEST_LINE_PX * (1 + 2 * MARGIN);
  }

  override toDOM(): HTMLElement {
    const [{ box, column }, margin] = [this.line, MARGIN * this.unit];
    const [width, height] = [column.right - column.left + 2 * margin, box.bottom - box.top + 2 * margin];
    const picture = h("img", { src: this.source, alt: "", draggable: false });
    picture.style.width = `${(100 * this.scanWidth) / width}%`;
    picture.style.left = `${(-100 * (column.left - margin)) / width}%`;
    picture.style.top = `${(-100 * (box.top - margin)) / height}%`;
    const strip = h("div", { className: "hw-strip" }, picture);
    Object.assign(strip.style, {
      aspectRatio: `${width} / ${height}`,
      maxWidth: `${(width * LARGEST_LINE_PX) / this.unit}px`,
    });
    return strip;
  }
}

export function printAboveLines(source: string): Extension {
  const strips = (state: EditorState): Placed<Decoration>[] => {
    const print = state.field(printField);
    if (!print) return [];
    const unit = lineHeight(print);
    return [...printedLines(state).values()].map((line) =>
      Decoration.widget({ widget: new Strip(source, print.width, line, unit), block: true, side: -1 }).range(line.from),
    );
  };
  return EditorView.decorations.compute([printField, linesField], (state) => Decoration.set(strips(state), true));
}
