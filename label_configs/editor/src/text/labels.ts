// How spans are drawn: a tint and a name for each field, and signs for values, entries and restrictions.

import type { EditorState, Extension, Range as Placed } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { t } from "../i18n";
import { isEmpty, RESTRICTED } from "../model/content";
import { entryStarts, fieldAt, fieldsOf } from "../model/spans";
import type { Label } from "../studio/project";
import { Caption } from "./decorations";
import { contentField, selectionOf } from "./state";

export function spanDecorations(labelOf: (marker: string) => Label): Extension {
  const marks = new Map<string, Decoration>();
  const markFor = (marker: string, current: boolean) => {
    const key = `${marker} ${current}`;
    const { name, colour } = labelOf(marker);
    const attributes = { "data-marker": marker, "data-caption": name, style: `--hw-colour: ${colour}` };
    const mark = marks.get(key) ?? Decoration.mark({ class: current ? "hw-field hw-current" : "hw-field", attributes });
    marks.set(key, mark);
    return mark;
  };
  const tints = (state: EditorState) => {
    const content = state.field(contentField);
    const current = fieldAt(content, selectionOf(state));
    return fieldsOf(content).map((span) => markFor(span.marker, span === current).range(span.from, span.to));
  };
  return [
    EditorView.outerDecorations.compute([contentField, "selection"], (state) => Decoration.set(tints(state), true)),
    EditorView.decorations.compute([contentField], (state) => Decoration.set(signs(state), true)),
  ];
}

function signs(state: EditorState): Placed<Decoration>[] {
  const content = state.field(contentField);
  const sign = (at: number, side: number, name: string, text: string) =>
    Decoration.widget({ widget: new Caption(name, text), side }).range(at);
  const restricted = content.spans.filter((span) => span.marker === RESTRICTED && !isEmpty(span));
  return [
    ...entryStarts(content).map((start) => sign(start, -2, "hw-entry", t("entry"))),
    ...restricted.map((span) => sign(span.from, -1, "hw-entry hw-restricted", t("restricted"))),
    ...fieldsOf(content).flatMap((span) =>
      [...(span.value ? [`= ${span.value}`] : []), ...(span.added ?? []).map((field) => `+ ${field}`)].map((text) =>
        sign(span.to, 1, "hw-value", text),
      ),
    ),
  ];
}
