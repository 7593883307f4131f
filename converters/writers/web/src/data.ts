/** The book, as web_page.py puts it in the page. */

/** Text, and the MDF style code that it is in. */
export type Run = [text: string, style: string];
/** A marker, its text and, for a reference that was found, the index of the entry that it means. */
export type Field = [marker: string, text: string | Run[], target?: number];
/** The index of a scan, and a rectangle on it in pixels. */
export type Crop = [scan: number, left: number, top: number, right: number, bottom: number];
export type Entry = [id: string, fields: Field[], page: string, scan: number, status: string, crops: Crop[]];
/** A meaning, and the indexes of the entries that have it. */
export type Term = [term: string, ...entries: number[]];

export interface Book {
  entries: Entry[];
  markers: Record<string, [label: string, kind: string, language: string]>;
  scans: [address: string, width: number, height: number][];
  search: { forms: string; meanings: string; others: string };
  /** For each way of typing, what stands for a character. */
  folding: Record<string, string>[];
  letters: [letter: string, entries: number[]][];
  reversals: { tag: string; name: string; letters: Record<string, Term[]> }[];
  keys: string[];
  about: Record<string, string>;
  credits: { named: string[]; unnamed: number };
  words: Record<string, { controls: Record<string, string>; labels: Record<string, string> }>;
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const book: Book = JSON.parse(byId("data").textContent ?? "");
byId("data").remove();

export function plain(text: Field[1]): string {
  return typeof text === "string" ? text : text.map((run) => run[0]).join("");
}

export function headword(index: number): string {
  return plain(book.entries[index]?.[1][0]?.[1] ?? "");
}

/** Append a new element with this text. */
export function add<K extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: K,
  text = "",
  properties: Partial<HTMLElementTagNameMap[K]> = {},
): HTMLElementTagNameMap[K] {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}
