// The box for a field's value: what is exported in place of its printed text.

import type { EditorView } from "@codemirror/view";
import { t } from "../i18n";
import { isEmpty, type Span, textOf } from "../model/content";
import { fieldAt, withValue } from "../model/spans";
import { button, div, h } from "../shell/dom";
import { apply } from "../text/commands";
import { contentField, selectionOf } from "../text/state";

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");

export class ValueBox {
  readonly #input = h("input", {
    type: "text",
    dir: "auto",
    name: "value",
    oninput: () => this.#set(this.#input.value),
  });
  readonly element = div(
    "hw-bar hw-value-box",
    h("label", {}, t("Export as"), this.#input),
    button(t("As printed"), () => {
      this.#set("");
      this.#close();
    }),
    button(t("Done"), () => this.#close(), { key: "Enter" }),
  );
  #open: { span: Span; printed: string } | undefined;

  /** `exported` gives what the backend would export for a field without a value. */
  constructor(
    private readonly view: EditorView,
    private readonly exported: (id: string) => string | undefined,
    private readonly onToggle: (open: boolean) => void,
  ) {
    this.element.hidden = true;
    this.#input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#close();
    };
  }

  /** Filled with the present value. Words selected in the field, or else its `~`, are selected in the box. */
  open(): boolean {
    const [content, selection] = [this.view.state.field(contentField), selectionOf(this.view.state)];
    const span = fieldAt(content, selection);
    if (!span) return false;
    const printed = this.exported(span.id) ?? oneLine(textOf(content, span));
    const present = span.value ?? printed;
    const whole = isEmpty(selection) || (selection.from === span.from && selection.to === span.to);
    const wanted = whole ? (/[~∼⁓〜～]/.exec(present)?.[0] ?? present) : oneLine(textOf(content, selection));
    // The words may stand twice. The occurrence nearest to their place in the print is meant.
    const near = whole ? 0 : selection.from - span.from;
    const places = [present.indexOf(wanted, near), present.lastIndexOf(wanted, near)].filter((at) => at >= 0);
    const at = places.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0] ?? present.length;
    this.#open = { span, printed };
    this.element.hidden = false;
    this.onToggle(true);
    this.#input.value = present;
    this.#input.focus();
    this.#input.setSelectionRange(at, at + wanted.length);
    return true;
  }

  /** It closes when the caret leaves its field. */
  update(): void {
    const { state } = this.view;
    if (this.#open && fieldAt(state.field(contentField), selectionOf(state))?.id !== this.#open.span.id) this.#close();
  }

  #set(typed: string): void {
    const { span, printed } = this.#open ?? {};
    const value = oneLine(typed) === printed ? "" : oneLine(typed);
    if (span) apply(this.view, (content) => withValue(content, span.id, value));
  }

  #close(): void {
    this.#open = undefined;
    this.element.hidden = true;
    this.onToggle(false);
    this.view.focus();
  }
}
