// One task while it is open: its screen, with saving, notices and Submit around it.

import { t } from "../i18n";
import { bodyOf, type Content, textOf } from "../model/content";
import { fieldsOf } from "../model/spans";
import type { Saver } from "../saving/saver";
import { fixedTranscript } from "../saving/submitting";
import { SCREENS } from "../screens";
import type { Screen } from "../screens/screen";
import { backendRoutes, Http, type Opening, RequestFailed, type Status, taskRoutes } from "../studio/api";
import type { Project } from "../studio/project";
import { div } from "./dom";
import { DraftWatcher } from "./drafts";
import { Footer } from "./footer";
import { signInLink, taskLink } from "./links";
import { Notices } from "./notices";
import { Others } from "./others";

/** Well within the minutes for which the server holds an open page. */
const HEARTBEAT_MS = 20_000;
const MOST_ATTEMPTS = 3;
/** A Submit or Skip this soon after a page has followed another was meant for that one: nobody reads so fast. */
const LEAST_LOOK_MS = 1000;

export interface Navigation {
  /** Whether a Submit leads on to the next task, as in Label All Tasks. */
  readonly isStream: boolean;
  /** Whether this task came by itself, after a Submit or a Skip. */
  readonly followsAnother: boolean;
  /** Called once the task has been submitted or skipped. */
  finished(): void;
  changeLanguage(language: string): void;
}

function whyNotSubmitted({ status }: RequestFailed): string {
  if (status === Http.signedOut) return t("Not submitted: your login has ended.");
  if (status === Http.deleted) return t("This task has been deleted. Copy your work, and tell your admin.");
  return status === Http.unreachable
    ? t("Not submitted: the server could not be reached. Submit again once it can.")
    : t("Not submitted: the server did not take it. Please try again.");
}

export class Session {
  readonly element: HTMLElement;
  readonly screen: Screen;
  readonly #notices = new Notices();
  readonly #footer: Footer;
  readonly #others: Others;
  readonly #drafts: DraftWatcher | undefined;
  readonly #heartbeat = setInterval(() => this.#stay(), HEARTBEAT_MS);
  readonly #openedAt = Date.now();
  #shown: Content;
  #submitted: boolean;
  #busy = false;
  #closed = false;

  constructor(
    readonly saver: Saver,
    opening: Opening,
    project: Project,
    private readonly navigation: Navigation,
  ) {
    const { data, work } = saver;
    const backend = backendRoutes(project.id, data);
    const changed = ({ text, styles, spans }: Content) => {
      this.#shown = { text, styles, spans };
      saver.change({ ...saver.work, ...this.#shown });
    };
    [this.#shown, this.#submitted] = [work, opening.submitted];
    this.screen = new SCREENS[data.kind](
      { data, project, backend, changed, tell: (text) => this.#notices.tell(text) },
      work,
    );
    this.#footer = new Footer(saver, project, this.screen, {
      submit: () => this.#submit(false),
      skip: navigation.isStream ? () => this.#submit(true) : undefined,
      changeLanguage: navigation.changeLanguage,
    });
    this.element = div(
      "hw-editor",
      this.#notices.element,
      this.screen.element,
      this.#footer.element,
      this.#notices.passing,
    );
    this.element.lang = project.language;
    this.element.onkeydown = (event) => {
      event.stopPropagation(); // Label Studio has keys of its own
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) void this.#submit(false);
    };
    this.#others = new Others(project.user, saver, this.screen, this.#notices, () => this.#drafts?.stop());
    this.#drafts = opening.submitted
      ? undefined
      : new DraftWatcher(saver, this.screen, this.#notices, backend, opening.base);
    saver.onChange = () => this.#update();
    this.#others.recall();
    this.#introduce(opening);
    this.#update();
  }

  /** The saver goes on until the work is on the server. */
  close(): void {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    this.#drafts?.stop();
    this.saver.onChange = () => {};
    this.screen.destroy();
    this.element.remove();
  }

  #introduce(opening: Opening): void {
    const { data, carried, unfinished } = opening;
    const note = (name: string, text: string) => this.#notices.show(name, "note", text);
    if (data.state === "recheck" && !opening.submitted) {
      note("state", t("The transcript has changed, so this page has a new task. Check its labels and the doubts."));
    }
    if (data.state === "second reading")
      note("state", t("Second reading: someone has corrected this page. Please check their work."));
    if (carried) note("carried", t("This includes work that {name} had not yet submitted.", { name: carried.name }));
    if (unfinished) {
      const text = t("You have not submitted your work on {page}.", { page: unfinished.page });
      this.#notices.show("unfinished", "note", text, taskLink(unfinished.task));
    }
    this.#others.show(opening);
  }

  #update(): void {
    const [{ work }, shown] = [this.saver, this.#shown];
    if (work.text !== shown.text || work.styles !== shown.styles || work.spans !== shown.spans) {
      this.#shown = work;
      this.screen.show(work);
    }
    this.#footer.update(this.#submitted, this.#busy);
  }

  async #stay(): Promise<void> {
    const { task, started } = this.saver;
    const status = await taskRoutes(task)<Status>("stay", { started }).catch((error: RequestFailed) => {
      if (error.status === Http.deleted) this.#notices.show("submit", "warning", whyNotSubmitted(error));
    });
    if (status && !this.#busy && !this.#closed) this.#others.show(status);
  }

  async #submit(skip: boolean): Promise<void> {
    const isEarly = this.navigation.followsAnother && Date.now() - this.#openedAt < LEAST_LOOK_MS;
    if (this.#busy || (isEarly && !this.saver.touched)) return;
    this.#notices.hide("submit");
    const obstacle = skip ? undefined : this.#obstacle();
    if (obstacle) return this.#notices.show("submit", "warning", obstacle);
    this.#busy = true;
    this.#update();
    try {
      const refusal = !skip && this.screen.obstacle && (await this.screen.obstacle());
      if (refusal) return this.#notices.show("submit", "warning", refusal);
      const opening = await this.#send(skip);
      if (opening && !this.#closed) this.#finish(opening);
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      const signIn = error.status === Http.signedOut && signInLink();
      this.#notices.show("submit", "warning", whyNotSubmitted(error), signIn);
    } finally {
      this.#busy = false;
      if (!this.#closed) this.#update();
    }
  }

  /** An empty form would not count as a submission. */
  #obstacle(): string | undefined {
    const { work, data } = this.saver;
    if (data.kind === "fields") return fieldsOf(work).length ? undefined : t("Label the entries first.");
    if (work.noText || textOf(work, bodyOf(work)).trim()) return undefined;
    return data.kind === "rules"
      ? t("Write the rules first.")
      : t("Type the page's text, or tick “No dictionary text”.");
  }

  async #send(skip: boolean): Promise<Opening | undefined> {
    for (let attempt = 1; ; attempt++) {
      const { work } = this.saver;
      const transcript = skip ? undefined : await fixedTranscript(this.saver, taskRoutes(this.saver.task));
      if (transcript === null) {
        this.#notices.show(
          "submit",
          "warning",
          t("Not submitted: this page's transcript is gone, so its letters cannot be fixed. Tell your admin."),
        );
        return undefined;
      }
      try {
        const opening = await this.saver.submit(work, { skip, transcript });
        if (!opening)
          this.#notices.show(
            "submit",
            "warning",
            t("Your work from another tab has been added. Check it, and submit again."),
          );
        return opening;
      } catch (error) {
        if (!(error instanceof RequestFailed) || error.status !== Http.conflict || attempt === MOST_ATTEMPTS)
          throw error;
        if (error.reply.unseen && !(await this.#others.settle(error.reply.unseen))) return undefined;
      }
    }
  }

  #finish(opening: Opening): void {
    this.#submitted = opening.submitted;
    if (opening.submitted) this.screen.submitted?.(this.saver.base);
    this.#drafts?.stop();
    for (const name of ["state", "carried"]) this.#notices.hide(name);
    if (!this.saver.touched) this.#others.forget();
    this.#others.show(opening);
    if (this.saver.unsaved)
      this.#notices.tell(t("You typed more while the page was being submitted. Submit that too."));
    else this.navigation.finished();
  }
}
