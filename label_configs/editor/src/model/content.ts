// A page as the editor holds it. Offsets count UTF-16 code units; only the codec counts code points.

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** A labelled part of an entry, or one of the two marks that lie over such parts. */
export interface Span extends Range {
  readonly id: string;
  readonly marker: string;
  /** What is exported in place of the printed text. */
  readonly value?: string;
  /** A person gave this label, so no later draft replaces it. */
  readonly byHand?: true;
  /** Fields that follow this one and are not printed, each as `\nt text`. They come from an import. */
  readonly added?: readonly string[];
}

export interface Content {
  /** Lines without tags. A transcript has its header first and its footer last, even if they are empty. */
  readonly text: string;
  /** One character for each of `text`: the code of its style bits or, for some newlines, a `Break`. */
  readonly styles: string;
  /** In order. One whose text was deleted stays, empty, so that retyping the word brings its label back. */
  readonly spans: readonly Span[];
}

/** All that a person can change on a screen. */
export interface Work extends Content {
  readonly comment: string;
  /** The line that the comment is about, as `Screen.line` counts. */
  readonly commentLine?: number | undefined;
  readonly noText: boolean;
}

export const ENTRY = "entry";
export const RESTRICTED = "restricted";
export const HEADWORD = "lx";

export const BOLD = 1;
export const ITALIC = 2;
export const SMALL_CAPS = 4;
export const UNDERLINE = 8;
/** Each style's bit and the name of its tag, as in dictionary/markup.py. */
export const STYLES = [
  [BOLD, "b"],
  [ITALIC, "i"],
  [SMALL_CAPS, "smallcaps"],
  [UNDERLINE, "underline"],
] as const;
export const TAG = /<(\/?)([biBI]|smallcaps|underline)>/;
export const bitOfTag = (name = ""): number => STYLES.find((style) => style[1] === name.toLowerCase())?.[0] ?? 0;

/** The codes of the sixteen combinations run from `0` to `?`. */
export const PLAIN = "0";
export const codeOf = (bits: number): string => String.fromCharCode(PLAIN.charCodeAt(0) + bits);
export const bitsOf = (code = PLAIN): number => (code > "?" ? 0 : code.charCodeAt(0) - PLAIN.charCodeAt(0));

/** What a newline starts, besides a line. */
export const Break = { body: "H", column: "C", footer: "F" } as const;

export const isField = (span: Span): boolean => span.marker !== ENTRY && span.marker !== RESTRICTED;
export const isEmpty = (range: Range): boolean => range.from >= range.to;
export const overlap = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;
export const byPlace = (a: Range, b: Range): number => a.from - b.from || a.to - b.to;
export const textOf = (content: Content, range: Range): string => content.text.slice(range.from, range.to);

/** Equal for two spans that differ only in their ids. */
export const keyOf = ({ from, to, marker, value = "", added = [] }: Span): string =>
  JSON.stringify([from, to, marker, value, added]);

export function plain(text: string): Content {
  return { text, styles: PLAIN.repeat(text.length), spans: [] };
}

/** A stretch of the text with its styles, and without spans. */
export function slice(content: Content, from: number, to?: number): Content {
  return { text: content.text.slice(from, to), styles: content.styles.slice(from, to), spans: [] };
}

/** Texts one after another, without their spans. */
export function concat(pieces: readonly Content[]): Content {
  const joined = (key: "text" | "styles") => pieces.map((piece) => piece[key]).join("");
  return { text: joined("text"), styles: joined("styles"), spans: [] };
}

export function newline(style: string = PLAIN): Content {
  return { text: "\n", styles: style, spans: [] };
}

export function joinWith(pieces: readonly Content[], style: string): Content {
  return concat(pieces.flatMap((piece, index) => (index ? [newline(style), piece] : [piece])));
}

export function splitAt(content: Content, style: string): Content[] {
  let from = 0;
  return content.styles.split(style).map(({ length }) => {
    const piece = slice(content, from, from + length);
    from += length + 1;
    return piece;
  });
}

/** The text between the header and the footer; all of it on a screen that has neither. */
export function bodyOf({ styles }: Content): Range {
  const end = styles.indexOf(Break.footer);
  return { from: styles.indexOf(Break.body) + 1, to: end < 0 ? styles.length : end };
}

export function lineAt(text: string, position: number): Range {
  const end = text.indexOf("\n", position);
  return { from: position ? text.lastIndexOf("\n", position - 1) + 1 : 0, to: end < 0 ? text.length : end };
}

export function linesOf(text: string): Range[] {
  let from = 0;
  return text.split("\n").map(({ length }) => {
    const line = { from, to: from + length };
    from += length + 1;
    return line;
  });
}

/** Without the white space at its ends. */
export function trimmed(text: string, { from, to }: Range): Range {
  const covered = text.slice(from, to);
  const start = to - covered.trimStart().length;
  return { from: start, to: start + covered.trim().length };
}

/** A pattern for one character of a word. Private-use letters and the two joiners count. */
export const IN_WORD = "[\\p{L}\\p{M}\\p{N}\\p{Co}\\u200c\\u200d]";
const WORD_BEFORE = new RegExp(`${IN_WORD}*$`, "u");
const WORD_AFTER = new RegExp(`^${IN_WORD}*`, "u");

/** The range, widened over the letters on either side. */
export function wordAround(text: string, { from, to }: Range): Range {
  const before = WORD_BEFORE.exec(text.slice(lineAt(text, from).from, from))?.[0] ?? "";
  const after = WORD_AFTER.exec(text.slice(to, lineAt(text, to).to))?.[0] ?? "";
  return { from: from - before.length, to: to + after.length };
}

export const caretAt = (position: number): Range => ({ from: position, to: position });

/** Sixty random bits. `crypto.randomUUID` is missing on a server without HTTPS. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 32).toString(32)).join("");
}
