// The labels: the book's own as buttons, the commonest first, and all the others by search.

import { t } from "../i18n";
import type { Content } from "../model/content";
import { fieldsOf } from "../model/spans";
import { button, div, fill, h, preferences } from "../shell/dom";
import type { Label, Project } from "../studio/project";
import type { Host } from "./screen";

/** A book that has used fewer labels than this is also offered the standard ones. */
const LEAST_SHOWN = 8;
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

/**
 * The page's markers, the commonest first. The order is that of when the page was first opened, so that no
 * button moves when it is reloaded.
 */
export function markersOnFirstSight({ project, data }: Host, content: Content): string[] {
  const markers = fieldsOf(content).map((span) => span.marker);
  const count = (marker: string) => markers.filter((other) => other === marker).length;
  const [name, commonest] = [`labels/${project.id}`, [...new Set(markers)].sort((a, b) => count(b) - count(a))];
  const [page, ...seen]: string[] = JSON.parse(preferences.get(name) ?? "[]");
  if (page === data.page) return [...seen, ...commonest];
  preferences.set(name, JSON.stringify([data.page, ...commonest]));
  return commonest;
}

export class LabelBar {
  readonly search = h("input", { type: "text", placeholder: `${t("Find a label")} (/)`, ariaLabel: t("Find a label") });
  readonly element = div("hw-bar hw-labels");
  readonly #shown: Set<string>;
  readonly #more = button(t("More labels"), () => {
    this.#more.ariaPressed = String(this.#more.ariaPressed !== "true");
    this.#draw();
  });

  /** `done` gives the focus back to the text. */
  constructor(
    private readonly project: Project,
    onPage: readonly string[],
    private readonly choose: (marker: string) => void,
    done: () => void,
  ) {
    const standard = project.labels.flatMap(({ marker, key }) => (key ? marker : []));
    this.#shown = new Set([...project.used, ...onPage, ...project.listed]);
    for (const marker of standard) if (this.#shown.size < LEAST_SHOWN) this.#shown.add(marker);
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
    if (this.#shown.has(marker) && !this.search.value && this.#more.ariaPressed !== "true") return;
    this.#shown.add(marker);
    this.#more.ariaPressed = "false";
    this.search.value = "";
    this.#draw();
  }

  #offered(): Label[] {
    const wanted = folded(this.search.value.trim().replace(/^\\/, ""));
    const { labels } = this.project;
    const others = this.#more.ariaPressed === "true" ? labels.map(({ marker }) => marker) : [];
    if (!wanted) return [...new Set([...this.#shown, ...others])].map((marker) => labelOf(this.project, marker));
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
    const own = this.search.value ? buttons.length : this.#shown.size;
    const more = !this.search.value && this.#more;
    fill(this.element, ...buttons.slice(0, own), more, ...buttons.slice(own), !own && t("No label has that name."));
  }
}
