// The bar below a screen: what is saved, the annotator's note, and Submit.

import { t } from "../i18n";
import type { Saver } from "../saving/saver";
import type { Screen } from "../screens/screen";
import { Http } from "../studio/api";
import type { Project } from "../studio/project";
import { button, type Child, div, fill, h, MODIFIER } from "./dom";
import { homeLink, nextPageLink, signInLink } from "./links";
import { ask } from "./notices";

const MOST_NOTE_ROWS = 3;

export interface FooterActions {
  submit(): void;
  /** Only in Label All Tasks. */
  skip?: (() => void) | undefined;
  changeLanguage(language: string): void;
}

export class Footer {
  readonly element: HTMLElement;
  readonly #status = h("span", { className: "hw-status", role: "status" });
  readonly #comment = h("textarea", { rows: 1, dir: "auto", placeholder: t("Your notes or questions") });
  readonly #noText = h("input", { type: "checkbox" });
  readonly #submit: HTMLButtonElement;
  #said = "";

  constructor(
    private readonly saver: Saver,
    { language, languages, guidelines }: Project,
    screen: Screen,
    actions: FooterActions,
  ) {
    const { kind, page } = saver.data;
    this.#comment.oninput = () =>
      saver.change({ ...saver.work, comment: this.#comment.value, commentLine: screen.line });
    this.#noText.onchange = () => saver.change({ ...saver.work, noText: this.#noText.checked });
    this.#submit = button("", actions.submit, { name: "submit", title: `${MODIFIER}Enter` });
    const options = Object.entries(languages).map(([value, name]) =>
      h("option", { value, selected: value === language }, name),
    );
    const choice = h(
      "select",
      { ariaLabel: t("Language"), onchange: () => actions.changeLanguage(choice.value) },
      ...options,
    );
    this.element = div(
      "hw-bar hw-footer",
      homeLink("⌂"),
      h("strong", {}, page),
      kind === "transcript" && h("label", {}, this.#noText, t("No dictionary text")),
      kind !== "rules" && this.#comment,
      this.#status,
      options.length > 1 && choice,
      button("?", () => this.#showHelp(screen.help, language, guidelines), {
        title: t("Help"),
        name: guidelines ? "instructions" : "help",
      }),
      actions.skip && button(t("Skip"), actions.skip, { name: "skip" }),
      this.#submit,
    );
  }

  update(submitted: boolean, busy: boolean): void {
    const { work } = this.saver;
    if (this.#comment.value !== work.comment) this.#comment.value = work.comment;
    this.#comment.rows = Math.min(work.comment.split("\n").length, MOST_NOTE_ROWS);
    this.#noText.checked = work.noText;
    this.#submit.disabled = busy;
    const label = submitted ? t("Update") : t("Submit");
    if (this.#submit.textContent !== label) this.#submit.textContent = label;
    const [state, text, more] = this.#state(submitted);
    this.#status.dataset.state = state;
    if (text !== this.#said) fill(this.#status, text, more);
    this.#said = text;
  }

  #state(submitted: boolean): [string, string, Child?] {
    const { failure, unsaved, journalled, touched, data } = this.saver;
    if (!unsaved && touched) return ["saved", t("Saved, not yet submitted")];
    if (!unsaved)
      return submitted
        ? ["submitted", t("Submitted"), nextPageLink(data.dictionary ?? "")]
        : ["untouched", t("No changes yet")];
    if (!failure) return ["saving", t("Saving…")];
    const signIn = signInLink();
    const more = failure.status === Http.signedOut && signIn;
    if (!journalled) return ["unsaved", t("Not saved. Keep this tab open."), more];
    if (failure.status === Http.deleted)
      return ["unsaved", t("This task has been deleted. Copy your work, and tell your admin.")];
    return [
      "local",
      more ? t("Saved in this browser only.") : t("Saved in this browser only. Trying to reach the server…"),
      more,
    ];
  }

  #showHelp(help: Screen["help"], language: string, guidelines: readonly string[] = []): void {
    const rows = [...help, [t("Submit"), `${MODIFIER}Enter`]].map(([what, how]) =>
      h("tr", {}, h("th", {}, what), h("td", {}, how)),
    );
    const credit = language !== "en" && h("p", {}, t("A language model translated these screens."));
    const own = guidelines.length > 0 && h("p", {}, h("b", {}, t("For this dictionary")));
    const lines = guidelines.map((line) => h("p", { dir: "auto" }, line));
    void ask(this.element, [own, ...lines, h("table", {}, h("tbody", {}, ...rows)), credit], { close: t("Close") });
  }
}
