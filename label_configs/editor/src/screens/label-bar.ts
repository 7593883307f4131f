// The labels: the book's own as buttons, the commonest first, and all the others by search.

import { t } from "../i18n";
import { button, div, fill, h } from "../shell/dom";
import type { Label, Project } from "../studio/project";

/** A book that has used fewer labels than this is also offered the standard ones. */
const LEAST_SHOWN = 6;
const MOST_FOUND = 12;
const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function labelOf(project: Project, marker: string): Label {
  return (
    project.labels.find((label) => label.marker === marker) ?? {
      marker,
      name: marker,
      hint: "",
      colour: "#888888",
      key: "",
    }
  );
}

export class LabelBar {
  readonly search = h("input", { type: "text", placeholder: `${t("Find a label")} (/)`, ariaLabel: t("Find a label") });
  readonly element = div("hw-bar hw-labels");
  readonly #shown: Set<string>;

  /** `onPage` has the marker of each field on the page. `done` gives the focus back to the text. */
  constructor(
    private readonly project: Project,
    onPage: readonly string[],
    private readonly choose: (marker: string) => void,
    done: () => void,
  ) {
    const count = (marker: string) => onPage.filter((other) => other === marker).length;
    this.#shown = new Set([
      ...project.used,
      ...[...new Set(onPage)].sort((a, b) => count(b) - count(a)),
      ...project.listed,
    ]);
    for (const { marker, key } of project.labels) if (key && this.#shown.size < LEAST_SHOWN) this.#shown.add(marker);
    this.search.oninput = () => this.#draw();
    this.search.onkeydown = (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape") || event.ctrlKey || event.metaKey)
        return;
      event.preventDefault();
      const first = this.search.value ? this.#offered()[0] : undefined;
      if (event.key === "Enter" && first) choose(first.marker);
      this.search.value = "";
      this.#draw();
      done();
    };
    this.#draw();
  }

  /** A label that has been used gets a button, after the others. */
  used(marker: string): void {
    if (this.#shown.has(marker) && !this.search.value) return;
    this.#shown.add(marker);
    this.search.value = "";
    this.#draw();
  }

  #offered(): Label[] {
    const wanted = folded(this.search.value.trim().replace(/^\\/, ""));
    if (!wanted) return [...this.#shown].map((marker) => labelOf(this.project, marker));
    const { labels } = this.project;
    const matching = (text: (label: Label) => string) => labels.filter((label) => folded(text(label)).includes(wanted));
    const found = [
      ...labels.filter(({ marker }) => marker === wanted),
      ...matching(({ name }) => name),
      ...matching(({ hint }) => hint),
    ];
    return [...new Set(found)].slice(0, MOST_FOUND);
  }

  #draw(): void {
    const buttons = this.#offered().map(({ marker, name, hint, colour, key }) => {
      const label = button(name, () => this.choose(marker), { key, name: marker, title: `\\${marker} ${hint}` });
      label.style.setProperty("--hw-colour", colour);
      return label;
    });
    fill(this.element, ...(buttons.length ? buttons : [t("No label has that name.")]));
  }
}
