// The entry at the caret, as it will be exported, with what `check` finds in it.

import { t } from "../i18n";
import { encode } from "../model/codec";
import type { Content } from "../model/content";
import { fieldsOf } from "../model/spans";
import { debounced, div, fill, h } from "../shell/dom";
import { labelOf } from "./label-bar";
import type { Host } from "./screen";

const PAUSE_MS = 120;

interface Entry {
  /** The id of its first field on this page. */
  span: string;
  /** It started on an earlier page. */
  continued: boolean;
  fields: { marker: string; value: string }[];
  findings: { advice: string; detail: string }[];
}

interface Reply {
  entries: Entry[];
  /** By span id, what each field would be exported as if nobody gave it a value. */
  values: Record<string, string>;
  /** Of the fields that rules add, which are no labels. */
  names: Record<string, string>;
}

export class EntryPreview {
  readonly element = div("hw-preview");
  #reply: Reply | undefined;
  #answered: Content | undefined;
  #asking = false;
  #shown: Entry | string | undefined;
  #position = 0;
  readonly #askSoon = debounced(PAUSE_MS, () => this.#ask());

  constructor(
    private readonly host: Host,
    private content: Content,
  ) {
    void this.#ask();
  }

  update(content: Content, position: number): void {
    if (content !== this.content) this.#askSoon();
    [this.content, this.#position] = [content, position];
    this.#draw();
  }

  /** Unknown while the backend has not answered for the page as it is now. */
  valueOf(id: string): string | undefined {
    return this.#answered === this.content ? this.#reply?.values[id] : undefined;
  }

  async #ask(): Promise<void> {
    if (this.#asking) return;
    this.#asking = true;
    const asked = this.content;
    const result = encode(this.host.data, { ...asked, comment: "", noText: false });
    this.#reply = await this.host.backend<Reply>("entries", { result }).catch(() => undefined);
    [this.#answered, this.#asking] = [asked, false];
    if (asked !== this.content) void this.#ask();
    this.#draw();
  }

  #draw(): void {
    const starts = new Map(fieldsOf(this.content).map((span) => [span.id, span.from]));
    const entries = this.#reply?.entries ?? [];
    const entry = entries.findLast(({ span }) => (starts.get(span) ?? Infinity) <= this.#position) ?? entries[0];
    const absent = this.#reply
      ? t("There is no entry yet. Label a headword.")
      : t("The entry cannot be shown just now.");
    const shown = entry ?? (this.#answered ? absent : "");
    this.element.ariaBusy = String(this.#answered !== this.content);
    if (shown === this.#shown) return;
    this.#shown = shown;
    fill(this.element, ...(typeof shown === "string" ? [h("p", {}, shown)] : this.#describe(shown)));
  }

  #describe({ continued, fields, findings }: Entry): HTMLElement[] {
    const rows = fields.map(({ marker, value }) => {
      const { name, colour } = labelOf(this.host.project, marker);
      const row = h(
        "tr",
        {},
        h("th", { title: `\\${marker}` }, this.#reply?.names[marker] ?? name),
        h("td", { dir: "auto" }, value),
      );
      row.style.setProperty("--hw-colour", colour);
      return row;
    });
    return [
      h("h2", {}, continued ? t("This entry began on the page before") : t("This entry, as it will be exported")),
      ...findings.map(({ advice, detail }) => h("p", { className: "hw-finding" }, h("bdi", {}, detail), " ", advice)),
      h("table", {}, h("tbody", {}, ...rows)),
    ];
  }
}
