// How styles and spans follow a change of the text.

import { ChangeSet, type ChangeSpec, Text } from "@codemirror/state";
import {
  bitsOf,
  byPlace,
  type Content,
  isEmpty,
  isField,
  overlap,
  PLAIN,
  type Range,
  type Span,
  trimmed,
} from "./content";
import { styleForInsertion } from "./styles";

/** Gives the styles of an inserted text, or nothing to let it take those around it. */
export type StylesFor = (inserted: string) => string | undefined;

export function edited(content: Content, changes: ChangeSet, stylesFor?: StylesFor): Content {
  let [text, styles, kept] = ["", "", 0];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    const added = inserted.toString();
    const given = stylesFor?.(added) ?? styleForInsertion(content, { from, to }).repeat(added.length);
    text += content.text.slice(kept, from) + added;
    styles += content.styles.slice(kept, from);
    styles += given.replace(/./g, (style, at: number) => (added[at] === "\n" || !bitsOf(style) ? PLAIN : style));
    kept = to;
  });
  text += content.text.slice(kept);
  return { text, styles: styles + content.styles.slice(kept), spans: movedSpans(content.spans, changes, text) };
}

export function withChanges(content: Content, spec: ChangeSpec): Content {
  return edited(content, ChangeSet.of(spec, content.text.length, "\n"));
}

export const toDocument = (text: string): Text => Text.of(text.split("\n"));

/** A range takes in what is typed at either of its edges, except white space. */
export function moved(range: Range, changes: ChangeSet, text: string): Range {
  return trimmed(text, { from: changes.mapPos(range.from, -1), to: changes.mapPos(range.to, 1) });
}

/** What is typed between two fields that touch goes to the first. */
export function movedSpans(spans: readonly Span[], changes: ChangeSet, text: string): Span[] {
  let last: { before: Span; after: Span } | undefined;
  const result = spans.map((before) => {
    let after = { ...before, ...moved(before, changes, text) };
    if (!isField(before)) return after;
    if (last && !overlap(last.before, before) && after.from < last.after.to) {
      after = { ...after, ...trimmed(text, { from: last.after.to, to: Math.max(after.to, last.after.to) }) };
    }
    if (!isEmpty(after)) last = { before, after };
    return after;
  });
  return result.sort(byPlace);
}
