// Other people on the open page: who has it, and what they submitted that the annotator has not seen.

import { t, timeOf } from "../i18n";
import type { Work } from "../model/content";
import type { Conflict } from "../model/merge";
import { isSameWork } from "../saving/fingerprint";
import type { Saver } from "../saving/saver";
import { combined } from "../saving/submitting";
import type { Screen } from "../screens/screen";
import type { Status, Submission } from "../studio/api";
import { button, h, preferences } from "./dom";
import { taskLink } from "./links";
import { ask, type Notices } from "./notices";

const sentence = ({ name, saved }: Submission) =>
  t("{name} submitted this page at {time}, and you have not seen that work.", {
    name: name || "?",
    time: timeOf(saved),
  });

/** Her work as it was once combined with a submission, and where the two disagreed. */
interface Combination {
  readonly name: string;
  readonly saved: string;
  readonly work: Work;
  readonly conflicts: readonly Conflict[];
}

export class Others {
  /** Those since her last Submit. The browser keeps them under `#key`, so that their marks outlast a reload. */
  #combinations: Combination[] = [];
  readonly #key: string;

  constructor(
    user: number,
    private readonly saver: Saver,
    private readonly screen: Screen,
    private readonly notices: Notices,
    /** Called when her work has come to stand on a submission. */
    private readonly onCombined: () => void,
  ) {
    this.#key = `combined/${user}/${saver.task}`;
  }

  /** Marks the disagreements of an earlier opening again, if her work still stands on that submission. */
  recall(): void {
    const kept: Combination[] = JSON.parse(preferences.get(this.#key) ?? "[]");
    if (this.saver.touched && kept.at(-1)?.saved === this.saver.started) for (const one of kept) this.#mark(one);
    else this.forget();
  }

  forget(): void {
    this.#combinations = [];
    preferences.remove(this.#key);
    this.notices.hide("combined");
  }

  show({ people, unseen, newest }: Status): void {
    const { notices } = this;
    const lines = people.map(({ name, saved }) =>
      saved
        ? t("{name} has unsubmitted work on this page, from {time}.", { name, time: timeOf(saved) })
        : t("{name} has this page open.", { name }),
    );
    if (lines.length) notices.show("people", "warning", lines.join("\n"));
    else notices.hide("people");
    if (unseen && unseen.saved > this.saver.started && !this.#absorb(unseen)) {
      notices.show(
        "unseen",
        "warning",
        sentence(unseen),
        button(t("Combine it with mine"), () => this.#combine(unseen)),
      );
    } else notices.hide("unseen");
    if (newest === this.saver.task) return;
    notices.show(
      "newer",
      "warning",
      t("A newer task has this page. Your work here is carried over to it."),
      taskLink(newest),
    );
  }

  /** Asks what is to become of an unseen submission. True if her Submit is to go ahead as it is. */
  async settle(unseen: Submission): Promise<boolean> {
    if (this.#absorb(unseen)) return true;
    const answers = { combine: t("Combine it with mine"), replace: t("Submit mine in its place"), cancel: t("Cancel") };
    const explanation = t("If you combine the two, you can check the result before you submit it.");
    const answer = await ask(this.screen.element, [h("p", {}, sentence(unseen)), h("p", {}, explanation)], answers);
    if (answer === "combine") this.#combine(unseen);
    if (answer === "replace") this.saver.started = unseen.saved;
    return answer === "replace";
  }

  /** True if her work already holds all of it, as when it is her own Submit whose answer was lost. */
  #absorb(unseen: Submission): boolean {
    const { work, conflicts, theirs } = combined(this.saver, unseen);
    const known = this.saver.wasSent(theirs) || (!conflicts.length && isSameWork(work, this.saver.work));
    if (known) this.saver.started = unseen.saved;
    return known;
  }

  #combine(unseen: Submission): void {
    const { work, conflicts, theirs } = combined(this.saver, unseen);
    this.saver.started = unseen.saved;
    this.saver.base = theirs;
    this.saver.change(work);
    this.notices.hide("unseen");
    this.#mark({ name: unseen.name, saved: unseen.saved, work, conflicts });
    preferences.set(this.#key, JSON.stringify(this.#combinations));
  }

  #mark(combination: Combination): void {
    const { name, work, conflicts } = combination;
    this.#combinations.push(combination);
    this.onCombined();
    const doubts = conflicts.map(({ theirs: words, ...place }) => ({
      ...place,
      reason: t("You and {name} changed this in different ways.", { name }),
      readings: words === undefined ? [] : [words],
    }));
    this.screen.flag(work, doubts, false);
    const text = t("Both sets of corrections are now on the page. Places where you disagree: {count}.", {
      count: doubts.length,
    });
    this.notices.show("combined", "note", text);
  }
}
