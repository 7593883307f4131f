// Where two versions of a page differ.

import { ChangeSet } from "@codemirror/state";
import { diffArrays } from "diff";
import { type Content, plain, type Range, slice } from "./content";

/** A stretch of the old version, and what stands in its place in the new. */
export interface Hunk extends Range {
  readonly insert: Content;
}

const LINES = /[^\n]*\n|[^\n]+/g;
const WORDS = /(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}])+|./gsu;
/** Past this many inserted and deleted words, a stretch counts as replaced whole. It bounds the time. */
const MOST_EDITS = 3000;

/** Whole words, with their styles. */
export function hunks(old: Content, now: Content): Hunk[] {
  return compared(old, now, LINES).flatMap((lines) =>
    compared(slice(old, lines.from, lines.to), lines.insert, WORDS).map((words) => ({
      ...words,
      from: lines.from + words.from,
      to: lines.from + words.to,
    })),
  );
}

/** Narrowed to the letters that differ, but never to half a surrogate pair. */
export function changesBetween(old: string, now: string): ChangeSet {
  const specs = hunks(plain(old), plain(now)).map(({ from, to, insert: { text } }) => {
    const [start, end] = sharedEnds([...old.slice(from, to)], [...text]);
    return { from: from + start, to: to - end, insert: text.slice(start, text.length - end) };
  });
  return ChangeSet.of(specs, old.length, "\n");
}

/** The lengths of the start and of the end that two texts, cut into pieces, have in common. */
export function sharedEnds(a: readonly string[], b: readonly string[]): [number, number] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (end < most - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [a.slice(0, start).join("").length, a.slice(a.length - end).join("").length];
}

function compared(old: Content, now: Content, pattern: RegExp): Hunk[] {
  // A token is its text followed by its styles, and so twice as long as its text.
  const tokens = ({ text, styles }: Content) =>
    Array.from(text.matchAll(pattern), ({ 0: token, index }) => token + styles.slice(index, index + token.length));
  const steps = diffArrays(tokens(old), tokens(now), { maxEditLength: MOST_EDITS });
  if (!steps) return [{ from: 0, to: old.text.length, insert: slice(now, 0) }];
  const found: Hunk[] = [];
  let [from, to, start, end] = [0, 0, 0, 0];
  for (const step of [...steps, { added: false, removed: false, value: [] }]) {
    const length = step.value.join("").length / 2;
    if (step.added) end += length;
    else if (step.removed) to += length;
    else {
      if (from < to || start < end) found.push({ from, to, insert: slice(now, start, end) });
      from = to += length;
      start = end += length;
    }
  }
  return found;
}
