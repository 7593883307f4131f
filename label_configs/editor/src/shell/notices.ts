// The sentences above a screen. Each has a name, and a newer one of that name replaces it.

import { t } from "../i18n";
import { button, type Child, div, h } from "./dom";

const PASSING_MS = 6000;

export class Notices {
  readonly element = h("div", { className: "hw-notices", role: "status" });
  /** Lies over the screen, so that the text does not move under the pointer. */
  readonly passing = h("div", { className: "hw-passing", role: "status", hidden: true });
  readonly #shown = new Map<string, { text: string; row: HTMLElement }>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** One that she has closed stays closed until its text changes. */
  show(name: string, tone: "note" | "warning", text: string, ...actions: Child[]): void {
    const old = this.#shown.get(name);
    const close = button("×", () => (row.hidden = true), { title: t("Close") });
    const row = div(`hw-notice hw-${tone}`, h("span", {}, text), ...actions, close);
    row.dataset.name = name;
    if (old?.text === text) return;
    if (old) old.row.replaceWith(row);
    else this.element.append(row);
    this.#shown.set(name, { text, row });
  }

  hide(name: string): void {
    this.#shown.get(name)?.row.remove();
    this.#shown.delete(name);
  }

  tell(text: string): void {
    Object.assign(this.passing, { textContent: text, hidden: false });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.passing.hidden = true), PASSING_MS);
  }
}

/** A question that must be answered. It gives the key of the chosen answer, or nothing for Esc. */
export function ask<Key extends string>(
  parent: HTMLElement,
  content: Child[],
  answers: Record<Key, string>,
): Promise<Key | undefined> {
  return new Promise((resolve) => {
    const buttons = Object.entries<string>(answers).map(([key, text]) =>
      button(text, () => dialog.close(key), { name: key }),
    );
    const dialog: HTMLDialogElement = h("dialog", {}, ...content, div("hw-bar", ...buttons));
    dialog.onclose = () => {
      dialog.remove();
      resolve((dialog.returnValue || undefined) as Key | undefined);
    };
    parent.append(dialog);
    dialog.showModal();
    dialog.scrollTop = 0; // the button that has the focus is at its end
  });
}
