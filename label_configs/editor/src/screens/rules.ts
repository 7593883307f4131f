// The parse rules as text, beside the introduction and a sample page.

import { t } from "../i18n";
import { type Content, plain } from "../model/content";
import { button, div, h } from "../shell/dom";
import { Scan } from "./scan";
import type { Host, Screen } from "./screen";

export class RulesScreen implements Screen {
  readonly element: HTMLElement;
  readonly help = [];
  readonly reached = 0;
  readonly #box = h("textarea", { className: "hw-rules", spellcheck: false, ariaLabel: t("Parse rules") });

  constructor(host: Host, content: Content) {
    const pages = host.data.pages ?? [];
    const number = h("output");
    let shown = 0;
    const turn = (step: number) => {
      shown = (shown + step + pages.length) % pages.length || 0;
      number.value = `${shown + 1} / ${pages.length}`;
      scan.setSource(pages[shown] ?? "");
    };
    const scan = new Scan(
      "",
      button("‹", () => turn(-1), { title: t("Previous") }),
      number,
      button("›", () => turn(1), { title: t("Next") }),
    );
    turn(0);
    this.#box.oninput = () => host.changed(plain(this.#box.value));
    this.show(content);
    const hint = t(
      "These rules say how the entries are built. Correct them against the pages shown, and keep the indentation.",
    );
    this.element = div("hw-screen", div("hw-side", scan.element), div("hw-work", this.#box, div("hw-hint-bar", hint)));
  }

  start(): void {
    this.#box.setSelectionRange(0, 0);
    this.#box.focus();
  }

  show({ text }: Content): void {
    this.#box.value = text;
  }

  flag(): void {}

  destroy(): void {}
}
