// Finding text on the page, and the other places where a corrected mistake stands.

import { type Range, wordAround } from "./content";
import { sharedEnds } from "./differences";

export interface Replacement {
  readonly find: string;
  readonly replace: string;
  readonly wholeWord: boolean;
}

const segmenter = new Intl.Segmenter();
const graphemes = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);
const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Exact, in either Unicode form. A letter with a further mark is another letter. */
export function occurrences(text: string, find: string, wholeWord: boolean): Range[] {
  if (!find) return [];
  const forms = [...new Set([find, find.normalize("NFC"), find.normalize("NFD")])].map(literal).join("|");
  const before = wholeWord ? "(?<![\\p{L}\\p{M}\\p{N}])" : "";
  const after = wholeWord ? "(?![\\p{L}\\p{M}\\p{N}])" : "(?!\\p{M})";
  const matches = text.matchAll(new RegExp(`${before}(?:${forms})${after}`, "gu"));
  return Array.from(matches, (match) => ({ from: match.index, to: match.index + match[0].length }));
}

/**
 * What the correction of one line suggests for the rest of the page: the letter everywhere, if it is a
 * Latin letter or sign that neither a keyboard nor the palette has; otherwise the whole word.
 */
export function suggestedBy(before: string, after: string, palette: readonly string[]): Replacement | undefined {
  const [start, end] = sharedEnds(graphemes(before), graphemes(after));
  const [wrong, right] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  if (wrong === right || wrong.includes("\ufffd")) return undefined;
  const foreign = /^(?![ -~])[\p{Script=Latin}\p{Script=Common}]\p{M}*$/u.test(wrong) && !palette.includes(wrong);
  if (foreign && right) return { find: wrong, replace: right, wholeWord: false };
  const word = wordAround(before, { from: start, to: before.length - end });
  const [find, replace] = [
    before.slice(word.from, word.to),
    after.slice(word.from, after.length - (before.length - word.to)),
  ];
  return /[\p{L}\p{N}]/u.test(find) && replace.trim() ? { find, replace, wholeWord: true } : undefined;
}

/** A replacement at one place, narrowed to the letters that differ so that the others keep their styles. */
export function changeAt(text: string, { from, to }: Range, replace: string) {
  const [start, end] = sharedEnds(graphemes(text.slice(from, to)), graphemes(replace));
  return { from: from + start, to: to - end, insert: replace.slice(start, replace.length - end) };
}
