/** The controls' words, in the reader's language. */

import { book } from "./data";

const STORAGE_KEY = "headword-language";

export const languages = Object.keys(book.words);
export let language =
  navigator.languages.map((tag) => tag.split("-")[0]).find((code) => languages.includes(code ?? "")) ?? "en";

/** The language that the reader last picked. A browser may refuse storage to a page that was opened from a file. */
export function rememberedLanguage(): string | undefined {
  try {
    return languages.find((code) => code === localStorage.getItem(STORAGE_KEY));
  } catch {
    return undefined;
  }
}

export function setLanguage(code: string): void {
  language = code;
  try {
    localStorage.setItem(STORAGE_KEY, code);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** A control's words, with values for their {placeholders}. */
export function say(key: string, values: Record<string, string | number> = {}): string {
  const text = book.words[language]?.controls[key] ?? key;
  return text.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(language) ?? "");
}

export function label(name: string): string {
  return book.words[language]?.labels[name] ?? name;
}

/** What a language is called, in the language `inLanguage`; its tag if the browser does not know. */
export function languageName(tag: string, inLanguage: string): string {
  try {
    return new Intl.DisplayNames([inLanguage], { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}
