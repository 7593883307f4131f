// Finding text on the page, and the other places where a corrected mistake stands.

import { IN_WORD, type Range, wordAround } from "./content";
import { sharedEnds } from "./differences";

export interface Replacement {
  readonly find: string;
  readonly replace: string;
  readonly wholeWord: boolean;
  /** Only where it has these `surroundings`: a quotation mark opens before a word, and closes after one. */
  readonly amid?: string;
}

const segmenter = new Intl.Segmenter();
const graphemes = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);
const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Exact, in either Unicode form. A letter with a further mark is another letter. */
export function occurrences(text: string, find: string, wholeWord: boolean): Range[] {
  if (!find) return [];
  const forms = [...new Set([find, find.normalize("NFC"), find.normalize("NFD")])].map(literal).join("|");
  const before = wholeWord ? `(?<!${IN_WORD})` : "";
  const after = wholeWord ? `(?!${IN_WORD})` : "(?!\\p{M})";
  const matches = text.matchAll(new RegExp(`${before}(?:${forms})${after}`, "gu"));
  return Array.from(matches, (match) => ({ from: match.index, to: match.index + match[0].length }));
}

/** What stands on either side of a place: a space, a letter, a digit, or another sign. */
export function surroundings(text: string, { from, to }: Range): string {
  const kindOf = (sign = " ") => [/\s/, /[\p{L}\p{M}\p{Cs}]/u, /\p{N}/u].findIndex((kind) => kind.test(sign));
  return `${kindOf(text[from - 1])} ${kindOf(text[to])}`;
}

/**
 * What the correction of one line suggests for the rest of the page: a misread sign, wherever it stands in like
 * surroundings; a Latin letter that neither a keyboard nor the palette has, everywhere; otherwise the whole word.
 */
export function suggestedBy(before: string, after: string, palette: readonly string[]): Replacement | undefined {
  const [start, end] = sharedEnds(graphemes(before), graphemes(after));
  const [wrong, right] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  // An unreadable letter, and words or signs that the draft left out, say nothing about other places.
  const added = !wrong && /\S/.test(right) && !/^[\p{L}\p{M}\p{N}]+$/u.test(right);
  if (wrong === right || added || `${wrong}${right}`.includes("\ufffd")) return undefined;
  const changed = { from: start, to: before.length - end };
  if (!/[\p{L}\p{M}\p{N}]/u.test(wrong) && !/\p{L}/u.test(right)) {
    // A space alone says too little, so the sign before it goes with it.
    const sign = wrong.trim() ? "" : (/[\p{P}\p{S}]$/u.exec(before.slice(0, start))?.[0] ?? "");
    const amid = surroundings(before, { ...changed, from: start - sign.length });
    if (sign || wrong.trim()) return { find: sign + wrong, replace: sign + right, wholeWord: false, amid };
  }
  const foreign = /^(?![ -~])[\p{Script=Latin}\p{Script=Common}]\p{M}*$/u.test(wrong) && !palette.includes(wrong);
  if (foreign && right) return { find: wrong, replace: right, wholeWord: false };
  const word = wordAround(before, changed);
  const [find, replace] = [
    before.slice(word.from, word.to),
    after.slice(word.from, after.length - (before.length - word.to)),
  ];
  return /[\p{L}\p{N}]/u.test(find) && replace.trim() ? { find, replace, wholeWord: true } : undefined;
}

/** Kinds of word that a book sets in one way throughout: those in capitals, and those in a script besides Latin. */
const KINDS_OF_WORD = [
  "(?:\\p{Lu}\\p{M}*){3,}",
  ..."Greek Cyrillic Hebrew Arabic Devanagari Han".split(" ").map((script) => `[\\p{Script=${script}}\\p{M}]+`),
];

/** Every word of the kind that `words` are of, if they are of one. */
export function wordsLike(text: string, words: string): Range[] | undefined {
  const kind = KINDS_OF_WORD.find(
    (one) => /\p{L}/u.test(words) && !/\p{L}/u.test(words.replace(new RegExp(one, "gu"), "")),
  );
  const matches = kind ? text.matchAll(new RegExp(`(?<![\\p{L}\\p{M}])${kind}(?![\\p{L}\\p{M}])`, "gu")) : undefined;
  return matches && Array.from(matches, (match) => ({ from: match.index, to: match.index + match[0].length }));
}

/** A replacement at one place, narrowed to the letters that differ so that the others keep their styles. */
export function changeAt(text: string, { from, to }: Range, replace: string) {
  const [start, end] = sharedEnds(graphemes(text.slice(from, to)), graphemes(replace));
  return { from: from + start, to: to - end, insert: replace.slice(start, replace.length - end) };
}
