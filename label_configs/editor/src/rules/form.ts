// The rules as a form. It changes the `Rules` that it is given, and draws a row only once, so typing is never disturbed.

import { t } from "../i18n";
import { button, div, fill, h } from "../shell/dom";
import { controlFor, type Vocabulary } from "./controls";
import { type Row, type Rules, SECTION_NAMES, type SectionName, writtenRows } from "./file";
import type { Choice, Opened, Proposed } from "./replies";
import type { Remark } from "./review";
import { parts, type Section } from "./sections";

const FOCUSABLE = "input[type=text]:not([hidden]), select, textarea";

export class RulesForm implements Vocabulary {
  readonly element = div("hw-form");
  readonly #lists = new Map<SectionName, { section: Section; list: HTMLElement }>();
  readonly #drawn = new Map<Row, HTMLElement>();

  constructor(
    readonly rules: Rules,
    readonly book: Opened,
    private readonly changed: () => void,
    private readonly sampleValues: (marker: string) => string[],
  ) {
    for (const { title, sections } of parts(book))
      this.element.append(h("h2", {}, title), ...sections.map((section) => this.#section(section)));
  }

  listedFields(): Choice[] {
    return writtenRows(this.rules, "markers").flatMap(({ marker, description }) => {
      const standard = this.book.fields.find(({ value }) => value === marker);
      return marker ? (standard ?? { value: String(marker), name: String(description || marker) }) : [];
    });
  }

  /** The proposed rules that nobody has accepted. */
  get proposals(): Row[] {
    return SECTION_NAMES.flatMap((name) => this.rules[name].rows.filter((row) => row.use === false && row.why));
  }

  propose(proposed: Proposed): void {
    const rows = SECTION_NAMES.flatMap((name) => (proposed[name] ?? []).map((row) => this.#add(name, row)));
    rows[0]?.scrollIntoView({ block: "center" });
    if (rows.length) this.changed();
  }

  acceptAll(): void {
    for (const row of this.proposals) this.#drawn.get(row)?.querySelector<HTMLElement>("[type=checkbox]")?.click();
  }

  /** Puts each remark at its control. Only a slip stands in the way of Submit. */
  mark(slips: readonly Remark[], warnings: readonly Remark[]): void {
    for (const element of this.#drawn.values()) {
      for (const old of element.querySelectorAll(".hw-slip, .hw-caution")) old.remove();
      for (const old of element.querySelectorAll("[aria-invalid]")) old.ariaInvalid = null;
    }
    for (const { row, key = "", message } of slips) {
      const element = row && this.#drawn.get(row);
      const cell = element?.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element?.querySelector("[data-key]");
      for (const control of cell?.querySelectorAll(FOCUSABLE) ?? []) control.ariaInvalid = "true";
      element?.append(h("p", { className: "hw-slip", role: "alert" }, message));
    }
    for (const { row, message } of warnings)
      if (row) this.#drawn.get(row)?.append(h("p", { className: "hw-caution" }, message));
  }

  goToSlip(): void {
    const control = this.element.querySelector<HTMLElement>("[aria-invalid]");
    control?.scrollIntoView({ block: "center" });
    control?.focus();
  }

  #section(section: Section): HTMLElement {
    const { name, title, hint, additions, onlyLlm, fromSample } = section;
    const list = div("hw-rows");
    this.#lists.set(name, { section, list });
    list.append(...this.rules[name].rows.map((row) => this.#row(section, row)));
    const adders = additions.map(([text, start]) =>
      button(`+ ${text}`, () => {
        this.#add(name, { ...start })
          .querySelector<HTMLElement>(FOCUSABLE)
          ?.focus();
        this.changed();
      }),
    );
    if (fromSample) adders.push(button(`+ ${fromSample.text}`, () => this.#addFromSample(name, fromSample.marker)));
    const reader = this.book.usesLlm
      ? t("Only an LLM reads this")
      : t("Only an LLM reads this, and this book uses none");
    const heading = h("h3", {}, title, onlyLlm && h("span", { className: "hw-only-llm" }, reader));
    const element = h("section", { ariaLabel: title }, heading, h("p", {}, hint), list, div("hw-bar", ...adders));
    element.dataset.section = name;
    return element;
  }

  /** Each starts by standing for itself. The sample shows a row's result, so those are left out too. */
  #addFromSample(name: SectionName, marker: string): void {
    const known = this.rules[name].rows.flatMap(({ key, value }) => [key, value]);
    for (const key of new Set(this.sampleValues(marker)))
      if (!known.includes(key)) this.#add(name, { key, value: key });
    this.changed();
  }

  #add(name: SectionName, row: Row): HTMLElement {
    const { section, list } = this.#lists.get(name) as { section: Section; list: HTMLElement };
    this.rules[name].rows.push(row);
    return list.appendChild(this.#row(section, row));
  }

  #row(section: Section, row: Row): HTMLElement {
    const cells = section.controls.map((control) => {
      const change = (value: Row[string]) => {
        row[control.key] = value;
        this.changed();
      };
      const cell = div(
        "hw-cell",
        h("span", { ariaHidden: "true" }, control.label),
        controlFor(control, row[control.key], change, this),
      );
      Object.assign(cell.dataset, { key: control.key, kind: control.kind });
      return cell;
    });
    const element = div("hw-row");
    const remove = button("×", () => this.#remove(section.name, row, element), { title: t("Remove"), name: "remove" });
    fill(element, section.switchable && this.#switch(row), div("hw-cells", ...cells), remove);
    if (row.why) element.append(h("p", { className: "hw-why" }, t("Proposed: {why}", { why: String(row.why) })));
    this.#drawn.set(row, element);
    return element;
  }

  #switch(row: Row): HTMLElement {
    const box = h("input", { type: "checkbox", checked: row.use !== false });
    box.onchange = () => {
      row.use = box.checked;
      this.changed();
    };
    return h("label", { className: "hw-use" }, t("Use"), box);
  }

  /** A way back stays in the row's place. */
  #remove(name: SectionName, row: Row, element: HTMLElement): void {
    const { rows } = this.rules[name];
    const index = rows.indexOf(row);
    const restore = () => {
      undo.replaceWith(element);
      element.querySelector<HTMLElement>(FOCUSABLE)?.focus();
      rows.push(row);
      const order = [...(element.parentElement?.children ?? [])];
      const place = (one: Row) => order.indexOf(this.#drawn.get(one) as HTMLElement);
      rows.sort((a, b) => place(a) - place(b));
      this.changed();
    };
    const undo: HTMLElement = div(
      "hw-removed",
      t("Removed: {rule}", { rule: summaryOf(element) }),
      button(t("Put it back"), restore),
    );
    rows.splice(index, 1);
    element.replaceWith(undo);
    undo.querySelector("button")?.focus();
    this.changed();
  }
}

/** What has been typed and chosen in a row. */
function summaryOf(row: HTMLElement): string {
  const controls = [...row.querySelectorAll<HTMLInputElement | HTMLSelectElement>(FOCUSABLE)];
  const words = (one: (typeof controls)[number]) =>
    one instanceof HTMLSelectElement ? one.selectedOptions[0]?.text : one.value;
  return controls
    .filter(({ value }) => value.trim())
    .map(words)
    .join(" · ");
}
