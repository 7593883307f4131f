// The model's draft of the open page: its notes and doubts, and a better draft once corrections have taught one.

import { t } from "../i18n";
import { decode, notesOf, type Result, unitOffsets } from "../model/codec";
import { bodyOf, keyOf, lineAt, linesOf, type Work } from "../model/content";
import { hunks } from "../model/differences";
import { merge } from "../model/merge";
import { isSameWork } from "../saving/fingerprint";
import type { Saver } from "../saving/saver";
import type { Screen } from "../screens/screen";
import type { Post } from "../studio/api";
import type { Doubt } from "../text/flags";
import { button } from "./dom";
import type { Notices } from "./notices";

/** Just after a page opens, the Submit before it is still being learned from. Then there is less hurry. */
const POLL = { oftenMs: 1500, oftenTimes: 20, laterMs: 20_000 };

interface Draft {
  version: string;
  result: Result;
  notes: string[];
  /** `line` counts the lines that are not blank; `start` and `end` count its code points. */
  flags: { line: number; start: number; end: number; reason: string; readings: string[] }[];
}

export class DraftWatcher {
  #version = "";
  #polls = 0;
  #stopped = false;
  #offer: { draft: Draft; work: Work } | undefined;
  /** How far her work had got before this opening. */
  readonly #resumedAt: number;

  constructor(
    private readonly saver: Saver,
    private readonly screen: Screen,
    private readonly notices: Notices,
    private readonly backend: Post,
    private readonly prediction: Result,
  ) {
    const { base, work } = saver;
    const labels = new Set(base.spans.map(keyOf));
    const ends = hunks(work, base)
      .map((hunk) => hunk.to)
      .filter((end) => end <= bodyOf(work).to);
    this.#resumedAt = Math.max(
      0,
      ...ends,
      ...work.spans.filter((span) => !labels.has(keyOf(span))).map((span) => span.to),
    );
    if (saver.data.kind === "rules") this.#showNotes(notesOf(prediction));
    else void this.#poll();
  }

  stop(): void {
    this.#stopped = true;
    for (const name of ["notes", "draft"]) this.notices.hide(name);
  }

  async #poll(): Promise<void> {
    if (this.#stopped) return;
    const reply = await this.backend<{ draft: Draft | null }>("draft", { version: this.#version }).catch(
      () => undefined,
    );
    if (this.#stopped) return;
    if (reply?.draft) this.#consider(reply.draft);
    else if (!this.#version) this.#showNotes(notesOf(this.prediction));
    // The first answer is the stored draft, which is quick. Whether there is a better one is asked at once.
    const pause = this.#polls < POLL.oftenTimes ? POLL.oftenMs : POLL.laterMs;
    setTimeout(() => this.#poll(), this.#polls++ ? pause : 0);
  }

  #consider(draft: Draft): void {
    const { saver } = this;
    const work = { ...decode(saver.data, draft.result), comment: saver.base.comment };
    const first = !this.#version;
    this.#version = draft.version;
    if (!saver.touched && !isSameWork(work, saver.base)) {
      saver.restart(work);
      this.notices.tell(t("This draft has just been improved from the latest corrections."));
    }
    if (first || !saver.touched) this.#adopt(draft, work);
    this.#offer = { draft, work };
    const text = t("A better draft is ready for the lines that you have not reached.");
    if (isSameWork(this.#improved(work), saver.work)) this.notices.hide("draft");
    else
      this.notices.show(
        "draft",
        "note",
        text,
        button(t("Use it"), () => this.#accept()),
      );
  }

  #accept(): void {
    this.notices.hide("draft");
    if (!this.#offer) return;
    const { draft, work } = this.#offer;
    this.saver.change(this.#improved(work));
    this.#adopt(draft, work);
  }

  #improved(draft: Work): Work {
    const { base, work } = this.saver;
    const reached = Math.min(Math.max(this.screen.reached, this.#resumedAt), work.text.length);
    return merge(base, work, draft, lineAt(work.text, reached).to + 1).work;
  }

  #adopt(draft: Draft, work: Work): void {
    const lines = linesOf(work.text).filter(({ from, to }) => from < to);
    const doubts = draft.flags.flatMap(({ line, start, end, ...doubt }): Doubt[] => {
      const { from = 0, to = 0 } = lines[line] ?? {};
      const offsets = unitOffsets(work.text.slice(from, to));
      return from < to
        ? [{ ...doubt, from: from + (offsets[start] ?? 0), to: from + (offsets[end] ?? to - from) }]
        : [];
    });
    this.screen.flag(work, doubts, true);
    this.#showNotes(draft.notes);
  }

  #showNotes(notes: readonly string[]): void {
    if (notes.length) this.notices.show("notes", "note", notes.join("\n"));
    else this.notices.hide("notes");
  }
}
