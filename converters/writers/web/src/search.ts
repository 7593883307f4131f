/** Finding entries from what is typed on a plain keyboard. The folded texts come from indexes.py. */

import { book, headword } from "./data";

/** Shorter words are too easily another word with one slip. */
const MIN_SLIP_LETTERS = 4;
const MAX_QUERY_LETTERS = 80;

/** One folded line for each entry, in a single string, which is the quickest thing to search. */
class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    this.starts.push(text.length + 1);
  }

  at(index: number): string {
    return this.text.slice(this.starts[index], (this.starts[index + 1] ?? 0) - 1);
  }

  /** Set `found[index]` for each line that holds the needle. */
  mark(needle: string | RegExp, found: Uint8Array): void {
    const next = (from: number): number => {
      if (typeof needle === "string") return this.text.indexOf(needle, from);
      needle.lastIndex = from;
      return needle.exec(this.text)?.index ?? -1;
    };
    for (let line = 0, at = next(0); at >= 0; at = next(this.starts[++line] ?? Infinity)) {
      while ((this.starts[line + 1] ?? Infinity) <= at) line++;
      found[line] = 1;
    }
  }
}

const forms = new Lines(book.search.forms);
const meanings = new Lines(book.search.meanings);
const others = new Lines(book.search.others);

/** What is typed for one character, in one of the book's ways of typing. */
export function foldCharacter(character: string, table: Record<string, string>): string {
  let typed = "";
  for (const part of character.toLowerCase().normalize("NFD")) {
    typed += table[part] ?? (/\p{M}/u.test(part) ? "" : /[\p{L}\p{N}]/u.test(part) ? part : " ");
  }
  return typed;
}

/** A pattern for the word with one letter wrong, missing, added, or swapped with the next. */
function withSlip(word: string): string {
  const letters = [...word];
  const any = "[^ |\\n]";
  const ways = [word + any];
  letters.forEach((letter, at) => {
    const [before, after] = [letters.slice(0, at).join(""), letters.slice(at + 1)];
    ways.push(`${before}${any}?${after.join("")}`, `${before}${any}${letter}${after.join("")}`);
    ways.push(`${before}${after[0] ?? ""}${letter}${after.slice(1).join("")}`);
  });
  return letters.length < MIN_SLIP_LETTERS ? word : `(?:${ways.join("|")})`;
}

export interface Result {
  entries: number[];
  /** Matches, in folded text, what was looked for. */
  pattern?: RegExp;
}

export function search(query: string): Result {
  const table = book.folding[0] ?? {};
  const typed = [...query].slice(0, MAX_QUERY_LETTERS).map((character) => foldCharacter(character, table));
  const words = typed.join("").split(" ").filter(Boolean);
  if (!words.length) return { entries: [] };
  const { entries, hasWholeWord } = ranked(query.trim().normalize("NFC").toLowerCase(), words);
  const patterns = [[...words.join("")].join(" *"), ...words.filter((word) => word.length > 1)];
  if (!hasWholeWord) {
    const known = new Set(entries);
    const near = withOneSlip(words).filter((index) => !known.has(index));
    if (near.length) patterns.push(...words.map((word) => ` ${withSlip(word)}(?= )`));
    for (const index of near) entries.push(index);
  }
  return { entries, pattern: new RegExp(patterns.join("|"), "gu") };
}

/** The entries that hold every word, best first. */
function ranked(exact: string, words: string[]): { entries: number[]; hasWholeWord: boolean } {
  const [phrase, joined] = [words.join(" "), words.join("")];
  const [item, joinedItem, start] = [`| ${phrase} |`, `| ${joined} |`, `| ${joined}`];
  const [wholeWords, wordStarts] = [words.map((word) => ` ${word} `), words.map((word) => ` ${word}`)];
  const found = new Uint8Array(book.entries.length);
  const longest = words.reduce((one, other) => (other.length > one.length ? other : one));
  for (const lines of [forms, meanings, others]) lines.mark(longest, found);

  const rank = (index: number): number => {
    const [form, meaning] = [forms.at(index), meanings.at(index)];
    const inEither = (part: string) => form.includes(part) || meaning.includes(part);
    if (form.includes(item) || form.includes(joinedItem)) {
      return headword(index).normalize("NFC").toLowerCase() === exact ? 0 : form.startsWith(item) ? 1 : 2;
    }
    if (meaning.includes(item)) return meaning.startsWith(item) ? 3 : 4;
    if (wholeWords.every((word) => meaning.includes(word))) return 5;
    if (form.includes(start)) return 6;
    if (wordStarts.every(inEither)) return 7;
    if (words.every(inEither)) return 8;
    return words.length === 1 || words.every((word) => inEither(word) || others.at(index).includes(word)) ? 9 : -1;
  };
  const ranks: number[][] = Array.from({ length: 10 }, () => []);
  found.forEach((isFound, index) => {
    if (isFound) ranks[rank(index)]?.push(index);
  });
  // Of two entries with the meaning, the one that means little else is the word for it.
  for (const byMeaning of ranks.slice(3, 6)) {
    const lengths = new Map(byMeaning.map((index) => [index, meanings.at(index).length]));
    byMeaning.sort((one, other) => (lengths.get(one) ?? 0) - (lengths.get(other) ?? 0));
  }
  return { entries: ([] as number[]).concat(...ranks), hasWholeWord: ranks.slice(0, 6).some((one) => one.length) };
}

/** The entries in which a form, and then those in which the meanings, differ from the words by one slip. */
function withOneSlip(words: string[]): number[] {
  const matching = (lines: Lines, parts: string[]): number[] => {
    const found = parts.map((part) => {
      const flags = new Uint8Array(book.entries.length);
      lines.mark(new RegExp(` ${withSlip(part)} `, "gu"), flags);
      return flags;
    });
    return book.entries.flatMap((_, index) => (found.every((flags) => flags[index]) ? [index] : []));
  };
  return [...new Set([...matching(forms, [words.join("")]), ...matching(meanings, words)])];
}
