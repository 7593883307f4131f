// Keeps one task's work safe: in the journal at once, and on the server as soon as it can be reached.

import { decode, encode, type TaskData } from "../model/codec";
import type { Work } from "../model/content";
import { merge } from "../model/merge";
import { type Draft, Http, type Opening, type Post, RequestFailed, type TaskAction } from "../studio/api";
import { fingerprint, isSameWork } from "./fingerprint";
import type { Journal, JournalEntry } from "./journal";

/** A change is sent after this pause in the typing, and at the latest this long after it was made. */
const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 3000;
const RETRY_MS = 3000;
const MOST_UNANSWERED = 1000;
/** A longer gap between two changes is a break, and only this much of it counts as work. */
const LONGEST_GAP_MS = 5 * 60_000;

export class Saver {
  readonly data: TaskData;
  work: Work;
  /** The draft or submission that the work started from, and its time. */
  base: Work;
  started: string;
  /** Whether a person has changed anything since `base`. */
  touched: boolean;
  /** Why the last save failed, until one succeeds. */
  failure: RequestFailed | undefined;
  /** False while unsaved work could not be written to the journal either. */
  journalled = true;
  /** Called when any of the above has changed. */
  onChange: () => void = () => {};

  readonly #created: string;
  #saved: Work;
  #stamp: string | null;
  #sent: string[] = [];
  #seconds: number;
  #lastActive = Date.now();
  #dueAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #recovered: string[] = [];

  constructor(
    readonly task: number,
    opening: Opening,
    private readonly post: Post<TaskAction>,
    private readonly journal: Journal,
  ) {
    const { data, draft, carried } = opening;
    const own = draft?.result ?? opening.skipped;
    this.data = data;
    this.base = decode(data, opening.base);
    this.work = this.#saved = own ? decode(data, own) : this.base;
    this.touched = Boolean(own);
    this.started = opening.started;
    this.#created = opening.created;
    this.#stamp = draft?.stamp ?? null;
    this.#seconds = draft?.seconds ?? 0;
    let work = this.work;
    for (const [key, entry] of journal.others()) {
      if (entry.task !== task || entry.created !== opening.created) continue;
      work = this.#recover(entry, work);
      this.#recovered.push(key);
    }
    if (carried) work = merge(decode(carried.data, carried.base), decode(carried.data, carried.result), work).work;
    if (isSameWork(work, this.work)) this.#record();
    else this.change(work);
  }

  get unsaved(): boolean {
    return this.work !== this.#saved;
  }

  /** Whether the server has a draft of hers, as against only a model's draft or a submission. */
  get hasDraft(): boolean {
    return this.#stamp !== null;
  }

  change(work: Work): void {
    this.work = work;
    this.touched = true;
    this.#countTime();
    this.#record();
    if (!this.failure) {
      this.#dueAt ||= Date.now() + LONGEST_WAIT_MS;
      this.#schedule(Math.min(PAUSE_MS, this.#dueAt - Date.now()));
    }
    this.onChange();
  }

  /** Puts a newer draft in place of an untouched one. That is nobody's work, so nothing is saved. */
  restart(draft: Work): void {
    this.work = this.base = this.#saved = draft;
    this.onChange();
  }

  /** Saves now. A failure is left in `failure`, and tried again by itself. */
  flush(): Promise<void> {
    return this.#inTurn(async () => {
      clearTimeout(this.#timer);
      this.#dueAt = 0;
      try {
        while (this.unsaved && !(await this.#send("save", this.work, {}, ({ stamp }: Draft) => (this.#stamp = stamp))));
        this.failure = undefined;
      } catch (error) {
        if (!(error instanceof RequestFailed)) throw error;
        this.failure = error;
        if (error.status !== Http.deleted) this.#schedule(RETRY_MS);
      }
      this.onChange();
    });
  }

  /** A last try, before a new saver takes the task over. What is still unsaved is in the journal. */
  async retire(): Promise<void> {
    await this.flush();
    clearTimeout(this.#timer);
    if (this.journalled) this.#saved = this.work;
  }

  /** Submits or skips. It gives nothing if work from another tab came in instead, for her to see first. */
  submit(work: Work, more: object): Promise<Opening | undefined> {
    return this.#inTurn(async () => {
      let opening: Opening | undefined;
      clearTimeout(this.#timer);
      this.#countTime();
      await this.#send("submit", work, more, (reply: Opening) => {
        opening = reply;
        [this.base, this.started, this.#stamp, this.#seconds] = [work, reply.started, null, 0];
        [this.touched, this.failure] = [this.work !== work, undefined];
      }).finally(() => {
        if (this.unsaved) this.#schedule(0);
        this.onChange();
      });
      return opening;
    });
  }

  /** Whether a version is one that this tab sent, and of whose arrival it never heard. */
  wasSent(work: Work): boolean {
    return this.#sent.includes(fingerprint(work));
  }

  /** False if the server has a draft that we did not know of. That is then merged into the work. */
  async #send<Reply>(action: TaskAction, work: Work, more: object, accept: (reply: Reply) => void): Promise<boolean> {
    const { started } = this;
    this.#sent = [...new Set([...this.#sent, fingerprint(work)])].slice(-MOST_UNANSWERED);
    this.#record();
    const body = { result: encode(this.data, work), started, created: this.#created, seconds: this.#seconds };
    try {
      accept(await this.post<Reply>(action, { ...body, stamp: this.#stamp, ...more }));
      [this.#saved, this.#sent] = [work, []];
      return true;
    } catch (error) {
      if (!(error instanceof RequestFailed && error.reply.draft)) throw error;
      const theirs = decode(this.data, error.reply.draft.result);
      const ours = this.wasSent(theirs);
      if (!ours) this.work = merge(this.#saved, this.work, theirs).work;
      [this.#saved, this.#stamp] = [theirs, error.reply.draft.stamp];
      this.onChange();
      return ours && (await this.#send(action, work, more, accept));
    } finally {
      this.#record();
    }
  }

  /** The work that a closed tab left in the journal, over what the page holds so far. */
  #recover(entry: JournalEntry, current: Work): Work {
    const arrived = [...entry.sent, fingerprint(entry.work)].includes(fingerprint(this.#saved));
    const first = current === this.#saved;
    if (!arrived && !this.hasDraft && entry.started < this.started) {
      // Whatever has been submitted since is unseen.
      [this.base, this.started] = [entry.saved, entry.started];
    }
    if (first && (arrived || !this.hasDraft || entry.stamp === this.#stamp)) return entry.work;
    return merge(entry.saved, entry.work, current).work;
  }

  #record(): void {
    const { task, started, work } = this;
    const entry = {
      task,
      started,
      work,
      created: this.#created,
      stamp: this.#stamp,
      saved: this.#saved,
      sent: this.#sent,
    };
    if (!this.unsaved) this.journal.remove();
    this.journalled = !this.unsaved || this.journal.write(entry);
    if (this.journalled) for (const key of this.#recovered.splice(0)) this.journal.remove(key);
  }

  #countTime(): void {
    this.#seconds += Math.min(Date.now() - this.#lastActive, LONGEST_GAP_MS) / 1000;
    this.#lastActive = Date.now();
  }

  #schedule(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), milliseconds);
  }

  /** One request at a time, so that an older version never lands on a newer. */
  #inTurn<Value>(step: () => Promise<Value>): Promise<Value> {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }
}
