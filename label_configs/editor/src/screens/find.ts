// The bar for finding and replacing on the page.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { t } from "../i18n";
import { byPlace, type Range, textOf } from "../model/content";
import { occurrences, type Replacement } from "../model/search";
import { button, div, h } from "../shell/dom";
import { apply, select } from "../text/commands";
import { contentField, selectionOf } from "../text/state";
import { FOUND, followed } from "../text/suggestions";

const setQuery = StateEffect.define<Replacement | undefined>();

const found = StateField.define<{ query?: Replacement | undefined; places: readonly Range[] }>({
  create: () => ({ places: [] }),
  update(value, change) {
    let { query } = value;
    for (const effect of change.effects) if (effect.is(setQuery)) query = effect.value;
    if (query === value.query && !change.docChanged) return value;
    return {
      query,
      places: query ? occurrences(change.state.field(contentField).text, query.find, query.wholeWord) : [],
    };
  },
});

export const finding: Extension = [
  found,
  EditorView.decorations.compute([found], (state) =>
    Decoration.set(state.field(found).places.map(({ from, to }) => FOUND.range(from, to))),
  ),
];

export class FindBar {
  readonly #find = h("input", { type: "text", dir: "auto", placeholder: t("Find"), ariaLabel: t("Find") });
  readonly #replace = h("input", {
    type: "text",
    dir: "auto",
    placeholder: t("Replace with"),
    ariaLabel: t("Replace with"),
  });
  readonly #wholeWord = h("input", { type: "checkbox" });
  readonly #count = h("output");
  readonly element = div(
    "hw-bar hw-find",
    this.#find,
    this.#count,
    button(t("Next"), () => this.#next()),
    this.#replace,
    button(t("Replace"), () => this.#replaceOne()),
    button(t("Replace all"), () => this.#replaceIn(this.#places)),
    h("label", {}, this.#wholeWord, t("Whole word")),
    button("×", () => this.#close(), { title: t("Close") }),
  );

  constructor(private readonly view: EditorView) {
    this.element.hidden = true;
    this.element.oninput = () => this.#search();
    this.element.onkeydown = (event) => {
      if (event.key === "Escape") this.#close();
      if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
      if (event.target === this.#replace) this.#replaceOne();
      else if (event.target === this.#find) this.#next();
    };
  }

  /** With a replacement, it goes to the first place for it. Without one, it looks for the selected words. */
  open(replacement?: Replacement): boolean {
    const selected = textOf(this.view.state.field(contentField), selectionOf(this.view.state));
    this.#find.value = replacement?.find ?? (selected.split("\n")[0] || this.#find.value);
    if (replacement) [this.#replace.value, this.#wholeWord.checked] = [replacement.replace, replacement.wholeWord];
    this.element.hidden = false;
    this.#search();
    if (replacement) this.#next();
    (replacement ? this.#replace : this.#find).select();
    return true;
  }

  update(): void {
    this.#count.value = this.#find.value && String(this.#places.length);
  }

  get #places(): readonly Range[] {
    return this.view.state.field(found).places;
  }

  get #query(): Replacement {
    return { find: this.#find.value, replace: this.#replace.value, wholeWord: this.#wholeWord.checked };
  }

  #search(): void {
    this.view.dispatch({ effects: setQuery.of(this.#query) });
  }

  #next(): void {
    const place = this.#places.find(({ from }) => from >= selectionOf(this.view.state).to) ?? this.#places[0];
    if (place) select(this.view, place);
  }

  /** Only a place that is selected, and so has been seen. */
  #replaceOne(): void {
    const here = this.#places.find((place) => !byPlace(place, selectionOf(this.view.state)));
    if (here) {
      this.#replaceIn([here]);
      const end = here.from + this.#replace.value.length;
      select(this.view, { from: end, to: end });
    }
    this.#next();
  }

  #replaceIn(places: readonly Range[]): void {
    if (places.length) apply(this.view, (content) => followed(content, { ...this.#query, places }));
  }

  #close(): void {
    this.element.hidden = true;
    this.view.dispatch({ effects: setQuery.of(undefined) });
    this.view.focus();
  }
}
