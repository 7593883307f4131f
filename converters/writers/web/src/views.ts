/** What the page shows for each address: `#q=dog`, `#words=k`, `#meanings=0,d`, `#about`, or an entry's id. */

import { add, book, headword } from "./data";
import { drawEntry } from "./entry";
import { search } from "./search";
import { language, languageName, say } from "./words";

const ROWS_AT_ONCE = 30;

/** A view draws its rows a screenful at a time, as the reader scrolls. */
export class View {
  readonly element = document.createElement("div");
  /** How many entries it lists, if it lists entries. */
  count?: number;
  scrollTop = 0;
  private drawn = 0;
  private rows = 0;
  private drawRow: (row: number) => void = () => {};

  constructor(
    readonly tab: string,
    readonly query = "",
  ) {}

  list<T>(items: T[], draw: (item: T) => void): this {
    this.rows = items.length;
    this.drawRow = (row) => draw(items[row] as T);
    this.drawMore();
    return this;
  }

  listEntries(indexes: number[], pattern?: RegExp, showPrint = false): this {
    this.count = indexes.length;
    if (!indexes.length) add(this.element, "p", say("nothing"));
    return this.list(indexes, (index) => drawEntry(this.element, index, pattern, showPrint));
  }

  /** Returns whether anything was left to draw. */
  drawMore(): boolean {
    const start = this.drawn;
    while (this.drawn < Math.min(this.rows, start + ROWS_AT_ONCE)) this.drawRow(this.drawn++);
    return this.drawn > start;
  }
}

export function viewFor(hash: string): View {
  const [name = "", value = ""] = [...new URLSearchParams(hash.slice(1))][0] ?? [];
  if (name === "q" && value.trim()) {
    const { entries, pattern } = search(value);
    return new View("", value).listEntries(entries, pattern);
  }
  if (name === "about") return about();
  if (name === "meanings") return meanings(value);
  const linked = name ? book.entries.findIndex((entry) => entry[0] === name) : -1;
  return linked >= 0 ? new View("entry").listEntries([linked], undefined, true) : words(name === "words" ? value : "");
}

function drawLinks(parent: HTMLElement, links: [text: string, href: string, isCurrent: boolean][]): void {
  const bar = add(parent, "div", "", { className: "letters" });
  for (const [text, href, isCurrent] of links) {
    const link = add(bar, "a", text, { href });
    if (isCurrent) link.setAttribute("aria-current", "true");
  }
}

function words(chosen: string): View {
  const view = new View("words");
  const current = book.letters.find(([letter]) => letter === chosen);
  drawLinks(
    view.element,
    book.letters.map(([letter]) => [letter, `#words=${encodeURIComponent(letter)}`, letter === chosen]),
  );
  return view.listEntries(current?.[1] ?? book.entries.map((_, index) => index));
}

function meanings(address: string): View {
  const view = new View("meanings");
  const [number, chosen] = address.split(",");
  const position = Number(number) || 0;
  const list = book.reversals[position];
  if (!list) return view;
  const compare = new Intl.Collator(Intl.Collator.supportedLocalesOf(list.tag.split("-").slice(0, 1))).compare;
  const letters = Object.keys(list.letters).sort(compare);
  const letter = letters.find((one) => one === chosen) ?? letters.find((one) => one !== "#") ?? "#";
  const names = book.reversals.map(({ name, tag }) => name || languageName(tag, language));
  if (names.length > 1)
    drawLinks(
      view.element,
      names.map((name, at) => [name, `#meanings=${at}`, at === position]),
    );
  drawLinks(
    view.element,
    letters.map((one) => [one, `#meanings=${position},${encodeURIComponent(one)}`, one === letter]),
  );
  const terms = (list.letters[letter] ?? []).sort((one, other) => compare(one[0], other[0]));
  return view.list(terms, ([term, ...entries]) => {
    const row = add(view.element, "div", "", { className: "term", dir: "auto" });
    add(row, "span", term, { lang: list.tag });
    for (const index of entries) {
      row.append(" ");
      add(row, "a", headword(index), { href: `#${book.entries[index]?.[0]}`, dir: "auto" });
    }
  });
}

function about(): View {
  const view = new View("about");
  const { named, unnamed } = book.credits;
  const credits = [...named, ...(unnamed ? [say("unnamed", { number: unnamed })] : [])].join("; ");
  const list = add(view.element, "dl", "", { dir: "auto" });
  for (const [key, value] of Object.entries({ ...book.about, credits }).filter(([, value]) => value)) {
    add(list, "dt", say(key));
    add(list, "dd", value, { dir: "auto" });
  }
  return view;
}
