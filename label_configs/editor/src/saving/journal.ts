// Work that the server has not confirmed yet, kept in the browser with every keystroke.

import { newId, type Work } from "../model/content";

export interface JournalEntry {
  readonly task: number;
  /** When the task was made. Label Studio may give a deleted task's id to another. */
  readonly created: string;
  /** The time of the version that the work started from. */
  readonly started: string;
  /** Of the draft on the server, as last heard. */
  readonly stamp: string | null;
  /** What the server held then. */
  readonly saved: Work;
  /** Fingerprints of what was sent since, with no answer. It may have arrived. */
  readonly sent: readonly string[];
  readonly work: Work;
}

/** One user's entries. Each opening of a page writes its own, so two tabs never overwrite each other. */
export class Journal {
  readonly #prefix: string;
  readonly #key: string;

  constructor(
    private readonly storage: () => Storage,
    user: number,
  ) {
    this.#prefix = `headword/work/${user}/`;
    this.#key = `${this.#prefix}${Date.now()}/${newId()}`;
  }

  /** False if the browser keeps nothing, or is full. */
  write(entry: JournalEntry): boolean {
    return this.#guarded((storage) => storage.setItem(this.#key, JSON.stringify(entry)));
  }

  remove(key = this.#key): void {
    this.#guarded((storage) => storage.removeItem(key));
  }

  /** What other openings left, by key, oldest first. */
  others(): [string, JournalEntry][] {
    const found: [string, JournalEntry][] = [];
    this.#guarded((storage) => {
      const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
      for (const key of keys.filter((one) => one.startsWith(this.#prefix) && one !== this.#key).sort()) {
        found.push([key, JSON.parse(storage.getItem(key) ?? "")]);
      }
    });
    return found;
  }

  #guarded(use: (storage: Storage) => void): boolean {
    try {
      use(this.storage());
      return true;
    } catch {
      return false;
    }
  }
}
