// Stage 1: making the text match the scan.

import type { ViewUpdate } from "@codemirror/view";
import { t } from "../i18n";
import { Break, type Content, lineAt } from "../model/content";
import { type Margin, withColumnBreakToggled, withLinesMoved } from "../model/layout";
import { button, type Child, div, fill, latinKey, MODIFIER } from "../shell/dom";
import { apply, keepHeadword } from "../text/commands";
import { linesField } from "../text/decorations";
import { selectionOf } from "../text/state";
import { type Suggestion, suggest } from "../text/suggestions";
import { FindBar } from "./find";
import { palette } from "./palette";
import type { Host } from "./screen";
import { TextScreen } from "./text-screen";

export class TranscriptScreen extends TextScreen {
  readonly help = [
    [t("Correct a letter"), t("Click in the text and type, one printed line per line")],
    [t("Page numbers and guide words"), t("Move them with “Header” or “Footer”")],
    [t("A title page or a picture"), t("Tick “No dictionary text”")],
    [t("Bold, italic"), `${MODIFIER}B, ${MODIFIER}I`],
    [t("Next doubt, or the one before"), "F8, Shift+F8"],
    [t("Accept what is offered below the text"), "F9"],
    [t("Find and replace"), `${MODIFIER}F`],
    [t("Undo"), `${MODIFIER}Z`],
  ] as const;

  readonly #find = new FindBar(this.view);
  readonly #column = button("", () => apply(this.view, (content, { from }) => withColumnBreakToggled(content, from)), {
    name: "column",
  });
  readonly #margins = {
    header: this.#marginButton("header", t("Header")),
    footer: this.#marginButton("footer", t("Footer")),
  };

  constructor(host: Host, content: Content) {
    super(host, content, []);
    const find = button(t("Find"), () => this.#find.open(), { title: `${MODIFIER}F` });
    const tools = div(
      "hw-bar",
      ...this.styleTools(),
      ...Object.values(this.#margins),
      this.#column,
      find,
      ...this.commonTools(),
    );
    const keys = palette(host.project.palette, (letter) => this.type(letter));
    fill(
      this.element,
      div("hw-side", this.scan.element),
      div("hw-work", tools, keys, this.#find.element, this.view.dom, this.hintBar()),
    );
    this.element.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || latinKey(event) !== "f") return;
      event.preventDefault();
      this.#find.open();
    });
  }

  override start(typed: string, line?: number): void {
    super.start(typed, line);
    if (typed) this.type(typed);
  }

  protected override update(update: ViewUpdate): void {
    super.update(update);
    const { from } = selectionOf(update.state);
    const line = update.state.field(linesField)[update.state.doc.lineAt(from).number - 1];
    for (const [margin, toggle] of Object.entries(this.#margins)) toggle.ariaPressed = String(line?.part === margin);
    const startsColumn = this.content.styles[lineAt(this.content.text, from).from - 1] === Break.column;
    fill(this.#column, startsColumn ? t("Join columns") : t("New column"));
    this.#column.title = startsColumn ? t("Join this column to the one before") : t("Start a new column at this line");
    this.#column.disabled = line?.part !== "body" || (line.number === 1 && !startsColumn);
    this.#find.update();
    const last = update.transactions.at(-1);
    const kept = last && this.view.dom.dir === "rtl" && !this.view.composing ? keepHeadword(last) : undefined;
    if (kept) this.view.dispatch(kept);
  }

  protected idleHint(): Child[] {
    return [t("Copy the scan exactly, with its misprints and its hyphens.")];
  }

  protected override suggestionTools(suggestion: Suggestion): Child[] {
    if ("bit" in suggestion) return [];
    const review = () => {
      this.view.dispatch({ effects: suggest.of(undefined) });
      this.#find.open(suggestion);
    };
    return [button(t("One by one"), review)];
  }

  #marginButton(margin: Margin, text: string): HTMLButtonElement {
    const title =
      margin === "header" ? t("Move this line to the header, or back") : t("Move this line to the footer, or back");
    return button(text, () => apply(this.view, (content, selection) => withLinesMoved(content, selection, margin)), {
      title,
    });
  }
}
