// Stage 2: labelling the parts of each entry. Keys choose labels here, until the letters are unlocked.

import type { undo } from "@codemirror/commands";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { t } from "../i18n";
import { decode, encode, type Result } from "../model/codec";
import { type Content, isEmpty, type Range, type Work } from "../model/content";
import { merge, onto } from "../model/merge";
import {
  endOfHandwork,
  entryAt,
  fieldAt,
  fieldsOf,
  isRestricted,
  labelled,
  targetOf,
  unlabelled,
  withEntryToggled,
  withRestrictionToggled,
} from "../model/spans";
import { button, type Child, div, fill, latinKey, MODIFIER } from "../shell/dom";
import { apply, select } from "../text/commands";
import { spanDecorations } from "../text/labels";
import { selectionOf } from "../text/state";
import { EntryPreview } from "./entry-preview";
import { LabelBar, labelOf, markersOnFirstSight } from "./label-bar";
import { palette } from "./palette";
import type { Host } from "./screen";
import { TextScreen } from "./text-screen";
import { ValueBox } from "./value-box";

const lock = new Compartment();
const LOCKED = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];
const asWork = (content: Content): Work => ({ ...content, comment: "", noText: false });

export class FieldsScreen extends TextScreen {
  readonly help = [
    [t("Label a part"), t("Click it or drag over words, then a label or its key")],
    [t("Text above the first entry"), t("Label it as usual. It joins the page before")],
    [t("Next part, or the one before"), "Tab, Shift+Tab"],
    [t("Remove a label"), "Backspace"],
    [t("Start an entry here, or stop it starting here"), "n"],
    [t("Export something other than the print"), "Enter"],
    [t("Fix a letter"), "F2"],
    [t("Draft the rest again"), "F4"],
    [t("Next doubt, or the one before"), "F8, Shift+F8"],
    [t("Undo"), `${MODIFIER}Z`],
  ] as const;

  readonly #preview = new EntryPreview(this.host, this.content);
  readonly #value = new ValueBox(
    this.view,
    (id) => this.#preview.valueOf(id),
    (open) => this.#showPalette(open),
  );
  readonly #labels = new LabelBar(
    this.host.project,
    markersOnFirstSight(this.host, this.content),
    (marker) => this.#label(marker),
    () => this.view.focus(),
  );
  readonly #palette = palette(this.host.project.palette, (letter) => this.type(letter));
  readonly #fix = button(t("Fix a letter"), () => this.#setLocked(!this.#locked), { key: "F2" });
  readonly #redraft = button(t("Draft the rest again"), () => this.#draftRest(), {
    key: "F4",
    title: t("Learns from the entries up to this one, and labels those after it again"),
  });
  readonly #restrict = button(
    t("Restricted"),
    () => apply(this.view, (content, { from }) => withRestrictionToggled(content, from)),
    {
      title: t("Keep this entry out of public files"),
    },
  );
  readonly #labelTools = [
    button(t("New entry"), () => this.#toggleEntry(), { key: "n" }),
    button(t("Value"), () => this.#openValue(), { key: "↵", title: t("Export something other than the print") }),
    button(t("No label"), () => this.#unlabel(), { key: "⌫" }),
    this.#redraft,
    this.#restrict,
    this.#labels.search,
  ];
  readonly #letterTools = this.styleTools();
  /** The end of the last place whose labels she changed or removed since the page was opened. */
  #corrected = 0;

  constructor(host: Host, content: Content) {
    super(host, content, [lock.of(LOCKED), spanDecorations((marker) => labelOf(host.project, marker))]);
    const tools = div("hw-bar", this.#fix, ...this.#labelTools, ...this.#letterTools, ...this.commonTools());
    const work = div(
      "hw-work",
      tools,
      this.#labels.element,
      this.#palette,
      this.view.dom,
      this.#value.element,
      this.hintBar(),
    );
    fill(this.element, div("hw-side", this.scan.element, this.#preview.element), work);
    this.element.classList.add("hw-fields");
    this.view.contentDOM.addEventListener("keydown", (event) => this.#onKey(event) && event.preventDefault(), true);
  }

  /** Keys that were pressed while the page loaded would label what she has not seen, so they are dropped. */
  override start(typed: string, line?: number): void {
    this.#setLocked(true);
    super.start(typed, line);
  }

  protected override update(update: ViewUpdate): void {
    super.update(update);
    const { from } = selectionOf(update.state);
    this.#corrected = update.changes.mapPos(this.#corrected);
    this.#preview.update(this.content, from);
    this.#restrict.ariaPressed = String(isRestricted(this.content, from));
    this.#value.update();
  }

  protected override step(command: typeof undo): boolean {
    if (!this.#locked) return super.step(command);
    this.view.dispatch({ effects: lock.reconfigure([]) });
    super.step(command);
    this.view.dispatch({ effects: lock.reconfigure(LOCKED) });
    return true;
  }

  protected idleHint(): Child[] {
    if (!this.#locked)
      return [t("Type to fix the text. Submit also corrects the transcript. Esc goes back to labelling.")];
    return [t("Click a part or drag over words, then choose a label or press its key.")];
  }

  get #locked(): boolean {
    return this.view.state.readOnly;
  }

  /** True if the key was ours. */
  #onKey(event: KeyboardEvent): boolean {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
    const always: Record<string, () => unknown> = {
      F2: () => this.#setLocked(!this.#locked),
      F4: () => this.#draftRest(),
    };
    const whileTyping: Record<string, () => unknown> = { Escape: () => this.#setLocked(true) };
    const whileLabelling: Record<string, () => unknown> = {
      Backspace: () => this.#unlabel(),
      Delete: () => this.#unlabel(),
      Enter: () => this.#openValue(),
      "/": () => this.#labels.search.focus(),
      n: () => this.#toggleEntry(),
    };
    if (event.key === "Tab" && this.#locked) return this.#nextField(event.shiftKey);
    const actions = { ...always, ...(this.#locked ? whileLabelling : whileTyping) };
    const label = this.#locked && this.host.project.labels.find(({ key }) => key && key === latinKey(event));
    const action =
      actions[event.key] ?? actions[latinKey(event)] ?? (label ? () => this.#label(label.marker) : undefined);
    action?.();
    return Boolean(action);
  }

  #setLocked(locked: boolean): void {
    this.view.dispatch({ effects: lock.reconfigure(locked ? LOCKED : []) });
    this.#fix.ariaPressed = String(!locked);
    for (const tool of this.#labelTools) tool.hidden = !locked;
    for (const tool of this.#letterTools) tool.hidden = locked;
    this.element.classList.toggle("hw-typing", !locked);
    this.#showPalette(!locked);
    this.view.focus();
  }

  /** It takes the place of the labels. */
  #showPalette(shown: boolean): void {
    this.#palette.hidden = !shown && this.#locked;
    this.#labels.element.hidden = !this.#palette.hidden;
  }

  /** Changes the labels of the selection, or of the part at the caret. */
  #change(change: (content: Content, target: Range) => Content): void {
    const target = targetOf(this.content, selectionOf(this.view.state));
    const values = () => fieldsOf(this.content).filter((span) => span.value).length;
    const before = values();
    if (isEmpty(target)) this.host.tell(t("First click a word, or drag over some."));
    else apply(this.view, (content) => change(content, target));
    if (values() < before) this.host.tell(t("The value of that part went with its old words. Undo brings it back."));
    this.#corrected = Math.max(this.#corrected, target.to);
    this.view.focus();
  }

  #label(marker: string): void {
    this.#change((content, target) => labelled(content, target, marker));
    this.#labels.used(marker);
  }

  #unlabel(): void {
    this.#change(unlabelled);
  }

  #toggleEntry(): void {
    this.#change(withEntryToggled);
  }

  #openValue(): void {
    if (!this.#value.open()) this.host.tell(t("First click the labelled part whose value you want to give."));
  }

  /** False after the last, so that Tab leaves the text there. */
  #nextField(backwards: boolean): boolean {
    const selection = selectionOf(this.view.state);
    const { from } = fieldAt(this.content, selection) ?? selection;
    const fields = fieldsOf(this.content);
    const next = backwards ? fields.findLast((span) => span.from < from) : fields.find((span) => span.from > from);
    return next ? select(this.view, next) : false;
  }

  /** The entry at the caret, and every entry that she has corrected, stay as they are. */
  async #draftRest(): Promise<void> {
    if (this.#redraft.disabled) return;
    const { data, backend, tell } = this.host;
    const asked = asWork(this.content);
    const corrected = Math.max(this.#corrected, endOfHandwork(asked));
    const start = entryAt(asked, Math.max(selectionOf(this.view.state).from, corrected - 1)).to;
    if (start === asked.text.length)
      return tell(t("There is no entry after this one, or after the last that you corrected."));
    this.#redraft.disabled = true;
    const body = { result: encode(data, asked), start: [...asked.text.slice(0, start)].length };
    const reply = await backend<{ result: Result }>("rest", body).catch(() => undefined);
    this.#redraft.disabled = false;
    if (!reply) return tell(t("The rest cannot be drafted just now."));
    // The backend answers on the text as it will be stored, without the blank lines that she may have typed.
    const drafted = onto(decode(data, reply.result), asked);
    // She may have gone on meanwhile.
    apply(this.view, (content) => merge(asked, asWork(content), drafted).work);
    tell(t("The entries after this one have been drafted again. Undo takes that back."));
  }
}
