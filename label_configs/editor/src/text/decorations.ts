// How styles, the parts of a page and its line numbers are drawn.

import type { EditorState, Extension, Range as Placed } from "@codemirror/state";
import { StateField } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, WidgetType } from "@codemirror/view";
import { t } from "../i18n";
import { bitsOf, isEmpty, STYLES } from "../model/content";
import { type Line, linesWithParts } from "../model/layout";
import { h } from "../shell/dom";
import { contentField } from "./state";

/** A word or two of ours among the page's text. */
export class Caption extends WidgetType {
  constructor(
    readonly className: string,
    readonly text: string,
    readonly tag: "span" | "div" = "span",
  ) {
    super();
  }

  override eq(other: Caption): boolean {
    return other.className === this.className && other.text === this.text;
  }

  override toDOM(): HTMLElement {
    // Drawn by CSS, so that it is never read, copied or found as the page's own text.
    const element = h(this.tag, { className: this.className });
    element.dataset.caption = this.text;
    return element;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export const linesField = StateField.define<readonly Line[]>({
  create: (state) => linesWithParts(state.field(contentField)),
  update(lines, { state, startState }) {
    const content = state.field(contentField);
    return content === startState.field(contentField) ? lines : linesWithParts(content);
  },
});

const STYLE_MARKS = Array.from({ length: 2 ** STYLES.length }, (_, bits) =>
  Decoration.mark({ class: STYLES.flatMap(([bit, name]) => (bits & bit ? `hw-${name}` : [])).join(" ") }),
);

function styleMarks(state: EditorState): Placed<Decoration>[] {
  return [...state.field(contentField).styles.matchAll(/([1-?])\1*/g)].flatMap(
    ({ 0: run, 1: code, index }) => STYLE_MARKS[bitsOf(code)]?.range(index, index + run.length) ?? [],
  );
}

function headings(state: EditorState): Placed<Decoration>[] {
  const firsts = state.field(linesField).filter((line) => line.number === 1);
  return firsts.flatMap(({ part, column, from }) => {
    const text = { header: t("Header"), footer: t("Footer"), body: t("Column {number}", { number: column }) }[part];
    const widget = new Caption("hw-heading", text, "div");
    return firsts.length > 1 ? Decoration.widget({ widget, block: true, side: -2 }).range(from) : [];
  });
}

/** Lines are numbered as exports and questions count them: from `first`, without the blank ones. */
export function pageDecorations(first: number): Extension {
  return [
    linesField,
    EditorView.decorations.compute([contentField], (state) => Decoration.set(styleMarks(state))),
    EditorView.decorations.compute([linesField], (state) => Decoration.set(headings(state))),
    lineNumbers({
      formatNumber(number, state) {
        const lines = state.field(linesField).slice(0, number);
        // The gutter takes its width from a number past the last line.
        if (lines.length < number) return String(number);
        const inked = lines.filter((line) => !isEmpty(line));
        return inked.at(-1) === lines.at(-1) ? String(first + inked.length - 1) : "";
      },
    }),
  ];
}
