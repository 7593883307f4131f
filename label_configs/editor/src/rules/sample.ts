// Beside the form: a page's entries under the rules as they stand, or its scan and the introduction's.

import { t } from "../i18n";
import { STYLES } from "../model/content";
import { Scan } from "../screens/scan";
import { button, div, fill, h } from "../shell/dom";
import type { Opened, Sample, SampleEntry } from "./replies";

export class SamplePane {
  readonly element: HTMLElement;
  readonly #pages = h("select", { ariaLabel: t("Sample page"), hidden: true });
  readonly #summary = h("p", { className: "hw-summary", role: "status" });
  readonly #entries = h("div", { className: "hw-rules-sample", tabIndex: 0 });
  readonly #views = [button(t("Entries"), () => this.#showScan(false)), button(t("Scan"), () => this.#showScan(true))];
  readonly #number = h("output");
  readonly #scan = new Scan(
    "",
    button("‹", () => this.#turn(-1), { title: t("Previous") }),
    this.#number,
    button("›", () => this.#turn(1), { title: t("Next") }),
  );
  #colours = new Map<string, string>();
  #shown: Sample | undefined;
  #images: readonly string[];
  #imageIndex = 0;

  /** `taskImages` are the introduction's pages, and last the page from which the rules were drafted. */
  constructor(
    private readonly taskImages: readonly string[],
    pageChosen: () => void,
  ) {
    this.#images = taskImages;
    this.#pages.onchange = pageChosen;
    const bar = div("hw-bar", ...this.#views, this.#pages);
    this.element = div("hw-side", bar, this.#summary, this.#entries, this.#scan.element);
    this.#showScan(false);
  }

  get page(): string {
    return this.#pages.value;
  }

  valuesOf(marker: string): string[] {
    const fields = this.#shown?.entries.flatMap((entry) => entry.fields) ?? [];
    return fields.filter((field) => field.marker === marker).map(({ value }) => value);
  }

  open({ pages, sample, fields }: Opened): void {
    const chosen = this.page || sample;
    fill(this.#pages, ...pages.map((value) => h("option", { value, selected: value === chosen }, value)));
    this.#pages.hidden = !pages.length;
    this.#colours = new Map(fields.map(({ value, colour }) => [value, colour]));
  }

  /** Leaves the last entries in view, and says why they are not those of today's rules. */
  outdate(reason: string): void {
    this.#summary.textContent = reason;
    this.#entries.classList.add("hw-outdated");
  }

  show(sample: Sample): void {
    const before = this.#shown?.page === sample.page ? this.#shown.entries : undefined;
    const old = new Map(before?.map((entry) => [entry.start, entry.fields.map((field) => JSON.stringify(field))]));
    const isNew = (entry: SampleEntry, field: object) =>
      Boolean(before) && !old.get(entry.start)?.includes(JSON.stringify(field));
    const changed = sample.entries.filter(
      (entry) =>
        before &&
        (entry.fields.some((field) => isNew(entry, field)) || old.get(entry.start)?.length !== entry.fields.length),
    );
    const counts = { entries: sample.entries.length, changed: changed.length };
    fill(
      this.#summary,
      before ? t("Entries: {entries}. Just changed: {changed}.", counts) : t("Entries: {entries}.", counts),
      sample.labelled && ` ${t("People have labelled this page, and no rule changes their labels.")}`,
    );
    const drawn = sample.entries.map((entry) =>
      this.#entry(entry, changed.includes(entry), (field) => isNew(entry, field)),
    );
    fill(this.#entries, ...drawn);
    this.#entries.classList.remove("hw-outdated");
    this.#shown = sample;
    if (!before) {
      [this.#images, this.#imageIndex] = [[sample.image, ...this.taskImages.slice(0, -1)].filter(Boolean), 0];
      this.#entries.scrollTop = 0;
      this.#turn(0);
    }
    this.#revealChange();
  }

  #revealChange(): void {
    const { top, bottom } = this.#entries.getBoundingClientRect();
    const boxes = [...this.#entries.querySelectorAll(".hw-changed")].map((entry) => entry.getBoundingClientRect());
    if (boxes[0] && !boxes.some((box) => box.bottom > top && box.top < bottom))
      this.#entries.scrollBy(0, boxes[0].top - top);
  }

  #entry({ printed, fields }: SampleEntry, changed: boolean, isNew: (field: object) => boolean): HTMLElement {
    const rows = fields.map((field) => {
      const value = isNew(field) ? h("mark", {}, field.value) : field.value;
      const row = h("tr", {}, h("th", {}, field.name), h("td", { dir: "auto" }, value));
      row.style.setProperty("--hw-colour", this.#colours.get(field.marker) ?? "gray");
      row.dataset.marker = field.marker;
      return row;
    });
    const print = h("p", { dir: "auto" }, ...printed.map(styled));
    return h("article", { className: changed ? "hw-changed" : "" }, print, h("table", {}, h("tbody", {}, ...rows)));
  }

  #showScan(scan: boolean): void {
    [this.#scan.element.hidden, this.#entries.hidden, this.#summary.hidden] = [!scan, scan, scan];
    for (const [index, view] of this.#views.entries()) view.ariaPressed = String(Boolean(index) === scan);
    this.#turn(0);
  }

  #turn(step: number): void {
    const count = this.#images.length;
    this.#imageIndex = (this.#imageIndex + step + count) % count || 0;
    this.#number.value = `${this.#imageIndex + 1} / ${count}`;
    if (!this.#scan.element.hidden) this.#scan.setSource(this.#images[this.#imageIndex] ?? "");
  }
}

function styled({ text, style, colour }: SampleEntry["printed"][number]): HTMLElement {
  const classes = STYLES.filter(([bit]) => style & bit).map(([, name]) => `hw-${name}`);
  const run = h("span", { className: classes.join(" ") }, text);
  if (colour) run.style.color = colour;
  return run;
}
