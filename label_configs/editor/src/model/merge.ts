// Three-way merge of two people's work on a page, or of a person's work and a newer draft.

import { ChangeSet } from "@codemirror/state";
import { mergedRules } from "../rules/merge";
import type { Content, Range, Span, Work } from "./content";
import {
  Break,
  bodyOf,
  byPlace,
  concat,
  isEmpty,
  isField,
  keyOf,
  newId,
  newline,
  overlap,
  plain,
  RESTRICTED,
  slice,
  textOf,
} from "./content";
import { changesBetween, type Hunk, hunks } from "./differences";
import { movedSpans } from "./edits";

/** A place in the merged text that both sides changed, in different ways. */
export interface Conflict extends Range {
  /** The other side's words, unless it is the labels that differ. */
  readonly theirs?: string;
}

export interface Merged {
  readonly work: Work;
  readonly conflicts: readonly Conflict[];
}

/** Both sides' changes since `base`. Mine win a conflict, and nothing changes before offset `from` of mine. */
export function merge(base: Work, mine: Work, theirs: Work, from = 0): Merged {
  const rules = mergedRules(base.text, mine.text, theirs.text);
  if (rules) return { work: { ...mine, ...plain(rules) }, conflicts: [] };
  const [bases, mines, others] = [parts(base), parts(mine), parts(theirs)];
  const pieces: Content[] = [];
  const conflicts: Conflict[] = [];
  let [read, written] = [0, 0];
  mines.forEach((part, index) => {
    const merged = mergeText(bases[index] ?? part, part, others[index] ?? part, from - read);
    conflicts.push(...merged.conflicts.map((one) => ({ ...one, from: one.from + written, to: one.to + written })));
    pieces.push(merged.content);
    if (index + 1 < mines.length) pieces.push(newline(index ? Break.footer : Break.body));
    read += part.text.length + 1;
    written += merged.content.text.length + 1;
  });
  const content = concat(pieces);
  const spansOf = (work: Work) => onto(work, content).spans;
  const labels = mergeSpans(spansOf(base), spansOf(mine), spansOf(theirs), from);
  const noText = mine.noText === base.noText ? theirs.noText : mine.noText;
  const commentLine = mine.commentLine ?? theirs.commentLine;
  const work = {
    ...content,
    ...(commentLine ? { commentLine } : {}),
    spans: labels.spans,
    noText,
    comment: mergeComments(base, mine, theirs),
  };
  return { work, conflicts: [...conflicts, ...labels.conflicts] };
}

/** `target` with the spans of `source`, which has another version of its text. */
export function onto<Target extends Content>({ text, spans }: Content, target: Target): Target {
  const moved = spans.length ? movedSpans(spans, changesBetween(text, target.text), target.text) : [];
  return { ...target, spans: moved.filter((span) => !isEmpty(span)) };
}

/** Header, body and footer are merged apart, so that there is always one of each. */
function parts(content: Content): Content[] {
  const { from, to } = bodyOf(content);
  return from ? [slice(content, 0, from - 1), slice(content, from, to), slice(content, to + 1)] : [content];
}

function mergeText(base: Content, mine: Content, theirs: Content, start: number) {
  const own = hunks(base, mine);
  const toMine = ChangeSet.of(
    own.map(({ from, to, insert }) => ({ from, to, insert: insert.text })),
    base.text.length,
    "\n",
  );
  const pieces: Content[] = [];
  const conflicts: Conflict[] = [];
  let [kept, shift] = [0, 0];
  for (const hunk of hunks(base, theirs)) {
    const rivals = own.filter((other) => collide(other, hunk));
    if (rivals.length) {
      const place = { from: toMine.mapPos(hunk.from, -1), to: toMine.mapPos(hunk.to, 1) };
      const isTheirs = ({ text, styles }: Content) => text === hunk.insert.text && styles === hunk.insert.styles;
      const agreed = rivals.some(({ from, to, insert }) => from <= hunk.from && hunk.to <= to && isTheirs(insert));
      const words = textOf(mine, place) === hunk.insert.text ? {} : { theirs: hunk.insert.text };
      if (!agreed) conflicts.push({ from: place.from + shift, to: place.to + shift, ...words });
      continue;
    }
    const from = toMine.mapPos(hunk.from, 1);
    if (from < start) continue;
    pieces.push(slice(mine, kept, from), hunk.insert);
    kept = from + hunk.to - hunk.from;
    shift += hunk.insert.text.length - (hunk.to - hunk.from);
  }
  return { content: concat([...pieces, slice(mine, kept)]), conflicts };
}

function collide(a: Hunk, b: Hunk): boolean {
  return overlap(a, b) || ((isEmpty(a) || isEmpty(b)) && a.from <= b.to && b.from <= a.to);
}

function without(spans: readonly Span[], others: readonly Span[]): Span[] {
  const keys = new Set(others.map(keyOf));
  return spans.filter((span) => !keys.has(keyOf(span)));
}

/**
 * Their changes to spans that overlap one another are taken together or not at all. A restriction lies over a
 * whole entry, and stands apart: no disagreement about a label may lift it.
 */
function mergeSpans(base: readonly Span[], mine: readonly Span[], theirs: readonly Span[], start: number) {
  const own = [...without(mine, base), ...without(base, mine)];
  const [added, removed] = [without(theirs, base), without(base, theirs)];
  const rivals = (a: Span, b: Span) => overlap(a, b) && (isField(a) ? isField(b) : a.marker === b.marker);
  const conflicts: Conflict[] = [];
  let spans = mine;
  const changes = (restricts: boolean) =>
    overlapping([...added, ...removed].filter(({ marker }) => (marker === RESTRICTED) === restricts));
  for (const group of [...changes(false), ...changes(true)]) {
    const come = without(
      group.filter((span) => added.includes(span)),
      mine,
    );
    const go = group.filter((span) => removed.includes(span));
    if (group.some((span) => span.from < start)) continue;
    const there = (side: readonly Span[], others: readonly Span[]) =>
      without(side, others).filter((span) => group.some((other) => rivals(span, other)));
    const differing = [...there(mine, theirs), ...there(theirs, mine)];
    if (differing.some((span) => own.some((other) => rivals(span, other)))) {
      const places = come.some(isField) ? come : there(mine, theirs);
      conflicts.push(...places.filter(isField).map(({ from, to }) => ({ from, to })));
      continue;
    }
    const stay = without(spans, go);
    spans = [...stay, ...come.map((span) => (stay.some(({ id }) => id === span.id) ? { ...span, id: newId() } : span))];
  }
  return { spans: [...spans].sort(byPlace), conflicts };
}

function overlapping(spans: Span[]): Span[][] {
  const groups: Span[][] = [];
  let end = -1;
  for (const span of spans.sort(byPlace)) {
    if (span.from >= end) groups.push([]);
    groups.at(-1)?.push(span);
    end = Math.max(end, span.to);
  }
  return groups;
}

function mergeComments(base: Work, mine: Work, theirs: Work): string {
  if (mine.comment === base.comment) return theirs.comment;
  const known = theirs.comment === base.comment || mine.comment.includes(theirs.comment);
  return known ? mine.comment : `${theirs.comment}\n${mine.comment}`.trim();
}
