// Labelling: as in a word processor, a label replaces what the chosen words had.

import type { Content, Range, Span } from "./content";
import {
  byPlace,
  ENTRY,
  HEADWORD,
  isEmpty,
  isField,
  lineAt,
  newId,
  overlap,
  RESTRICTED,
  textOf,
  trimmed,
  wordAround,
} from "./content";

/** An entry mark stays on a part that gets one of these labels. */
const OPENS_ENTRY = [HEADWORD, "hm"];

export const fieldsOf = (content: Content): Span[] => content.spans.filter((span) => isField(span) && !isEmpty(span));

/** The field that holds the whole selection. A caret between two that touch is in the second. */
export function fieldAt(content: Content, { from, to }: Range): Span | undefined {
  return fieldsOf(content).findLast((span) => span.from <= from && to <= span.to);
}

/** What a label would go on: the selected words, or else the field or the word at the caret. */
export function targetOf(content: Content, selection: Range): Range {
  const { text } = content;
  if (!isEmpty(selection)) return trimmed(text, selection);
  const field = fieldAt(content, selection);
  if (field) return field;
  const word = wordAround(text, selection);
  const sign = /^\S/u.exec(text.slice(selection.from, lineAt(text, selection.from).to))?.[0] ?? "";
  const wanted = isEmpty(word) ? { from: word.from, to: word.from + sign.length } : word;
  const others = fieldsOf(content).filter((span) => overlap(span, wanted));
  return {
    from: Math.max(wanted.from, ...others.map((span) => span.to).filter((to) => to <= selection.from)),
    to: Math.min(wanted.to, ...others.map((span) => span.from).filter((from) => from >= selection.from)),
  };
}

/** A field with the same label, or with just these words, becomes the new one and keeps its id. */
export function labelled(content: Content, range: Range, marker: string): Content {
  if (isEmpty(range)) return content;
  const covered = fieldsOf(content).filter((span) => overlap(span, range));
  const heir = covered.find((span) => span.marker === marker) ?? covered.find((span) => !byPlace(span, range));
  const field = {
    ...(heir ? resized(heir, range) : { id: newId(), from: range.from, to: range.to }),
    marker,
    byHand: true as const,
  };
  const kept = content.spans.filter((span) => !isEmpty(span) && !covered.includes(span));
  const pieces = covered.filter((span) => span !== heir).flatMap((span) => remainders(content, span, range));
  const lost = OPENS_ENTRY.includes(marker) ? [] : covered.filter((span) => span.marker === HEADWORD);
  return withSpans(content, [...withoutEntryMarks(kept, lost, pieces), ...pieces, field]);
}

export function unlabelled(content: Content, range: Range): Content {
  const covered = fieldsOf(content).filter((span) => overlap(span, range));
  const pieces = covered.flatMap((span) => remainders(content, span, range));
  const kept = content.spans.filter((span) => !covered.includes(span));
  return withSpans(content, [...withoutEntryMarks(kept, covered, pieces), ...pieces]);
}

export function withValue(content: Content, id: string, value: string): Content {
  const changed = ({ value: _, ...span }: Span) => (value ? { ...span, value } : span);
  return { ...content, spans: content.spans.map((span) => (span.id === id && isField(span) ? changed(span) : span)) };
}

/** Puts an entry mark on the first field in a range, or takes it off. No label changes. */
export function withEntryToggled(content: Content, range: Range): Content {
  const { from, to } = fieldsOf(content).find((span) => overlap(span, range)) ?? range;
  return toggled(content, ENTRY, { from, to }, { from, to });
}

/** The mark lies over all the entry's fields, so that it outlasts the deletion of any one. */
export function withRestrictionToggled(content: Content, position: number): Content {
  const entry = entryAt(content, position);
  const fields = fieldsOf(content).filter((span) => overlap(span, entry));
  const [first, last] = [fields[0], fields.at(-1)];
  return first && last ? toggled(content, RESTRICTED, { from: first.from, to: last.to }, entry) : content;
}

export function isRestricted(content: Content, position: number): boolean {
  const entry = entryAt(content, position);
  return content.spans.some((span) => span.marker === RESTRICTED && !isEmpty(span) && overlap(span, entry));
}

/** Where the screen shows an entry's start: at each entry mark, and at each second headword. */
export function entryStarts(content: Content): number[] {
  const marks = content.spans.filter((span) => span.marker === ENTRY && !isEmpty(span));
  const starts: number[] = [];
  let [next, awaitsHeadword] = [0, false];
  for (const field of fieldsOf(content)) {
    let marked = false;
    for (; (marks[next]?.from ?? Infinity) < field.to; next++) marked = field.marker !== "se";
    if (marked || (field.marker === HEADWORD && !awaitsHeadword)) starts.push(field.from);
    awaitsHeadword = field.marker !== HEADWORD && (marked || awaitsHeadword);
  }
  return starts;
}

/** From the start of the entry that holds a position to the start of the next. */
export function entryAt(content: Content, position: number): Range {
  const starts = entryStarts(content);
  return {
    from: starts.findLast((start) => start <= position) ?? 0,
    to: starts.find((start) => start > position) ?? content.text.length,
  };
}

/** Where the last of the labels, values and restrictions that a person gave ends. */
export function endOfHandwork({ spans }: Content): number {
  const given = spans.filter((span) => span.byHand || span.value || span.added || span.marker === RESTRICTED);
  return Math.max(0, ...given.filter((span) => !isEmpty(span)).map((span) => span.to));
}

/** As it is saved. */
export function withoutEmptySpans(content: Content): Content {
  return withSpans(
    content,
    content.spans.filter((span) => !isEmpty(span)),
  );
}

/** A value stood for the old words, so it does not pass to others. */
function resized(span: Span, { from, to }: Range): Span {
  const { value: _, ...bare } = span;
  return span.from === from && span.to === to ? span : { ...bare, from, to };
}

function toggled(content: Content, marker: string, { from, to }: Range, within: Range): Content {
  const others = content.spans.filter((span) => span.marker !== marker || !overlap(span, within));
  if (others.length < content.spans.length) return withSpans(content, others);
  return from < to ? withSpans(content, [...others, { id: newId(), marker, from, to }]) : content;
}

/** A field's words on either side of a cut. The first piece keeps its id. */
function remainders(content: Content, span: Span, cut: Range): Span[] {
  const sides = [
    { from: span.from, to: cut.from },
    { from: cut.to, to: span.to },
  ];
  return sides
    .filter((side) => !isEmpty(side) && /[^\p{P}\s]/u.test(textOf(content, side)))
    .map((side, index) => {
      const [start = "", end = ""] = [/^[\s,;:]*/, /[\s,;:]*$/].map((edge) => edge.exec(textOf(content, side))?.[0]);
      const piece = { from: side.from + start.length, to: side.to - end.length };
      return index ? { id: newId(), marker: span.marker, ...piece } : resized(span, piece);
    });
}

/** Without the marks over fields of which nothing is left: they would start an entry with no headword. */
function withoutEntryMarks(spans: readonly Span[], fields: readonly Span[], pieces: readonly Span[]): Span[] {
  const gone = fields.filter((field) => !pieces.some((piece) => overlap(piece, field)));
  return spans.filter((span) => span.marker !== ENTRY || !gone.some((field) => overlap(field, span)));
}

/** The unprinted fields of a span that is gone pass to the field before it. */
function withSpans(content: Content, wanted: Span[]): Content {
  let spans = wanted.sort(byPlace);
  for (const { id, from, added } of content.spans) {
    if (!added || spans.some((span) => span.id === id)) continue;
    const fields = fieldsOf({ ...content, spans });
    const heir = fields.findLast((span) => span.from <= from) ?? fields[0];
    spans = spans.map((span) => (span === heir ? { ...span, added: [...(span.added ?? []), ...added] } : span));
  }
  return { ...content, spans };
}
