// The parse rules as a form, beside a sample page's entries. The backend checks the rules and drafts the sample.

import { t } from "../i18n";
import { type Content, plain } from "../model/content";
import { read, write } from "../rules/file";
import { RulesForm } from "../rules/form";
import type { Checked, Opened, Proposed } from "../rules/replies";
import { type Review, review } from "../rules/review";
import { SamplePane } from "../rules/sample";
import { button, debounced, div, fill, h } from "../shell/dom";
import { ask } from "../shell/notices";
import type { Host, Screen } from "./screen";

const PAUSE_MS = 200;
/** While the backend does not answer, no page has been read, or submitted rules are not yet in force. */
const RETRY_MS = 1500;
const MOST_RETRIES_AFTER_SUBMIT = 60;

export class RulesScreen implements Screen {
  readonly element: HTMLElement;
  readonly help = [
    [t("Accept a proposed rule"), t("Tick “Use”")],
    [t("Refuse a proposed rule"), t("Leave it unticked: a removed one may be proposed again")],
  ] as const;
  readonly reached = 0;
  readonly #body = h("div", { className: "hw-form-pane", tabIndex: -1 });
  readonly #state = h("span", { className: "hw-force", role: "status" });
  readonly #problem = h("p", { className: "hw-slip", role: "alert", hidden: true });
  readonly #acceptAll = button("", () => this.#form?.acceptAll(), { name: "accept" });
  readonly #propose = button(t("Propose rules"), () => this.#askForProposals(), { name: "propose" });
  readonly #toSlip = button("", () => this.#form?.goToSlip(), { name: "slips" });
  readonly #revert = button(t("Discard my changes"), () => this.#askToRevert(), { name: "revert" });
  readonly #sample: SamplePane;
  readonly #checkSoon = debounced(PAUSE_MS, () => this.#checkInTurn());
  #form: RulesForm | undefined;
  #text = "";
  #checking: Promise<unknown> = Promise.resolve();
  #retry: ReturnType<typeof setTimeout> | undefined;
  #textInForce: string | null = null;
  #submittedText: string | undefined;
  #retriesForForce = 0;
  #destroyed = false;

  constructor(
    private readonly host: Host,
    content: Content,
  ) {
    this.#sample = new SamplePane(host.data.pages ?? [], () => this.#checkInTurn());
    const bar = div("hw-bar", this.#propose, this.#acceptAll, this.#toSlip, this.#revert);
    const work = div("hw-work", bar, this.#problem, this.#body, div("hw-hint-bar", this.#state));
    this.element = div("hw-screen hw-rules", this.#sample.element, work);
    this.element.tabIndex = -1;
    this.show(content);
  }

  /** Ctrl+Enter works only while the focus is in the editor. */
  start(): void {
    this.#body.focus();
  }

  show({ text }: Content): void {
    [this.#text, this.#form] = [text, undefined];
    if (this.#body.contains(document.activeElement)) this.#body.focus();
    this.#toSlip.hidden = this.#revert.hidden = true;
    fill(this.#body, h("p", {}, t("Opening the rules…")));
    this.#updateButtons();
    void this.#open();
  }

  flag(): void {}

  async obstacle(): Promise<string | undefined> {
    const [text, form] = [this.#text, this.#form];
    const checked = await this.#checkInTurn();
    if (text !== this.#text || form !== this.#form) return this.obstacle();
    if (!checked) return t("Not submitted: the rules cannot be checked just now. Please try again.");
    this.#form?.goToSlip();
    return checked.slips.length ? t("Not submitted: a rule needs correcting. It is marked in red.") : undefined;
  }

  submitted({ text }: Content): void {
    [this.#submittedText, this.#retriesForForce] = [text, MOST_RETRIES_AFTER_SUBMIT];
    this.#tellState(false);
    void this.#checkInTurn();
  }

  destroy(): void {
    this.#destroyed = true;
    clearTimeout(this.#retry);
  }

  #ask<Reply>(action: string, text = this.#text): Promise<Reply | undefined> {
    return this.host
      .backend<Reply>(`rules/${action}`, { text, sample: this.#sample.page, in_form: Boolean(this.#form) })
      .catch(() => undefined);
  }

  #later(action: () => unknown): void {
    clearTimeout(this.#retry);
    if (!this.#destroyed) this.#retry = setTimeout(action, RETRY_MS);
  }

  async #open(): Promise<void> {
    const text = this.#text;
    const book = await this.#ask<Opened>("open");
    if (text !== this.#text || this.#form) return;
    if (!book) {
      fill(this.#body, h("p", {}, t("The rules cannot be shown just now. Trying to reach the server…")));
      return this.#later(() => this.#open());
    }
    const rules = read(text) ?? book.rules;
    const sampleValues = (marker: string) => this.#sample.valuesOf(marker);
    this.#form = rules ? new RulesForm(rules, book, () => this.#change(write(rules)), sampleValues) : undefined;
    fill(this.#body, ...(this.#form ? [this.#form.element] : this.#textBox()));
    this.#sample.open(book);
    this.#updateButtons();
    void this.#checkInTurn();
  }

  /** For a file with a slip, which only the plain screen or an import can bring. */
  #textBox(): HTMLElement[] {
    const box = h("textarea", { value: this.#text, spellcheck: false, ariaLabel: t("Parse rules") });
    box.oninput = () => this.#change(box.value);
    const advice = t("These rules were written as text, and have a slip. Correct it here, then open the form.");
    return [
      div(
        "hw-bar",
        advice,
        button(t("Open the form"), () => this.show(plain(this.#text))),
      ),
      box,
    ];
  }

  #change(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    this.host.changed(plain(text));
    this.#updateButtons();
    this.#checkSoon();
  }

  #updateButtons(): void {
    const count = this.#form?.proposals.length ?? 0;
    this.#propose.hidden = !this.#form;
    this.#acceptAll.hidden = !count;
    this.#acceptAll.textContent = t("Use all proposed rules ({count})", { count });
  }

  /** One request at a time, so that fast typing does not pile work on the backend. */
  #checkInTurn(): Promise<Review | undefined> {
    const text = this.#text;
    const turn = this.#checking.then(() => (text === this.#text && !this.#destroyed ? this.#check() : undefined));
    this.#checking = turn;
    return turn;
  }

  async #check(): Promise<Review | undefined> {
    const [text, form] = [this.#text, this.#form];
    const check = async (asked: string) => {
      const reply = await this.#ask<Checked>("check", asked);
      return text === this.#text ? reply : undefined;
    };
    const checked = await review(check, text, form?.rules);
    if (text !== this.#text || form !== this.#form) return undefined;
    if (checked?.sample) this.#sample.show(checked.sample);
    else if (!checked) this.#sample.outdate(t("The entries cannot be shown just now."));
    else if (checked.slips.length) this.#sample.outdate(t("The entries will follow once the marked rule is complete."));
    else this.#sample.outdate(t("No page has been read yet."));
    if (checked) this.#report(checked);
    const awaitsForce = !checked?.inForce && text === this.#submittedText && this.#retriesForForce-- > 0;
    if (!checked || awaitsForce || !(checked.sample || checked.slips.length)) this.#later(() => this.#checkInTurn());
    return checked;
  }

  #report({ slips, warnings, inForce, textInForce }: Review): void {
    this.#form?.mark(slips, warnings);
    const unplaced = slips.filter(({ row }) => !row);
    this.#problem.hidden = !unplaced.length;
    this.#problem.textContent = unplaced.map(({ message }) => message).join(" ");
    const count = new Set(slips.map(({ row }) => row).filter(Boolean)).size;
    this.#toSlip.hidden = !count;
    this.#toSlip.textContent = t("Rules to correct ({count})", { count });
    this.#textInForce = textInForce;
    this.#tellState(inForce);
  }

  #tellState(inForce: boolean): void {
    const state = inForce ? "in force" : this.#text === this.#submittedText ? "submitted" : "changed";
    const sentences = {
      "in force": t("These rules are in force, for every export and for the pages that nobody has labelled."),
      submitted: t("Submitted. The rules are being put in force…"),
      changed: t(
        "Not in force until you submit. Then they apply to every export, and redraft the pages that nobody has labelled.",
      ),
    };
    this.#state.dataset.state = state;
    this.#state.textContent = sentences[state];
    this.#revert.hidden = state !== "changed" || this.#textInForce === null;
  }

  async #askToRevert(): Promise<void> {
    const question = h("p", {}, t("Go back to the rules that are in force?"));
    const answer = await ask(this.element, [question], { discard: t("Discard my changes"), cancel: t("Cancel") });
    if (answer !== "discard" || this.#textInForce === null) return;
    this.host.changed(plain(this.#textInForce));
    this.show(plain(this.#textInForce));
    this.start();
  }

  async #askForProposals(): Promise<void> {
    const [form, text] = [this.#form, this.#text];
    this.#propose.disabled = true;
    const reply = await this.#ask<{ proposed: Proposed | null }>("propose");
    this.#propose.disabled = false;
    if (text !== this.#text) return this.#askForProposals();
    if (!reply) return this.host.tell(t("No rules can be proposed just now. Please try again."));
    if (!reply.proposed) return form?.goToSlip();
    if (!Object.values(reply.proposed).flat().length) this.host.tell(t("The first pages suggest no further rule."));
    form?.propose(reply.proposed);
  }
}
