// What the transcript and fields screens share: the text, the scan beside it, and the line of hints below.

import {
  cursorLineEnd,
  cursorLineStart,
  defaultKeymap,
  historyKeymap,
  insertNewline,
  redo,
  selectLineEnd,
  selectLineStart,
  undo,
} from "@codemirror/commands";
import { Compartment, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, type ViewUpdate } from "@codemirror/view";
import { t } from "../i18n";
import { BOLD, bodyOf, type Content, caretAt, ITALIC, isEmpty, linesOf, SMALL_CAPS } from "../model/content";
import { isMostlyRightToLeft } from "../model/direction";
import { withChanges } from "../model/edits";
import { changeAt } from "../model/search";
import { button, type Child, div, fill, h, MODIFIER, preferences } from "../shell/dom";
import { apply, select, selectBody, styleTarget, toggleStyle } from "../text/commands";
import { pageDecorations } from "../text/decorations";
import { type Doubt, flagAt, flagging, flags, nextFlag, openFlags } from "../text/flags";
import { fromHtml } from "../text/pasting";
import { printAboveLines, printField } from "../text/print";
import { contentField, createState, expectPaste, rememberCopy, replacement, selectionOf } from "../text/state";
import { followed, restyling, type Suggestion, suggest, suggestionOf, suggestions } from "../text/suggestions";
import { finding } from "./find";
import { Follower } from "./following";
import { typeIntoBox } from "./palette";
import { Scan } from "./scan";
import type { Host, Screen } from "./screen";

/** Of CodeMirror's own keys, those that move, select and delete. The others are for programmers. */
const EDITING_KEYS = defaultKeymap.filter(({ key = "" }) => !/Alt-|Mod-([^ABDEH]|Enter|[a-z])|Ctrl-m|Escape/.test(key));
/** The caret keeps this many CSS pixels from the top and bottom, so that the next line can be seen. */
const SCROLL_MARGIN_PX = 60;

const inkedLineStarts = (text: string) => linesOf(text).flatMap((line) => (isEmpty(line) ? [] : line.from));
/** The header's, on the fields screen. */
const hiddenLines = ({ data }: Host) => inkedLineStarts(data.transcript?.header ?? "").length;

export abstract class TextScreen implements Screen {
  readonly element = div("hw-screen");
  abstract readonly help: Screen["help"];
  reached = 0;

  protected readonly view: EditorView;
  protected readonly scan: Scan;
  protected readonly hints = h("div", { className: "hw-hints", ariaLive: "polite" });
  readonly #follower: Follower;
  readonly #strips = new Compartment();
  readonly #stripsButton = button(t("Print above each line"), () => this.#showStrips(!this.#hasStrips));
  readonly #doubtsButton = button("", () => this.#nextDoubt(false), { name: "doubts" });
  #hasStrips = false;
  #showing = false;
  /** What F9 does now. */
  #accept: (() => unknown) | undefined;

  constructor(
    protected readonly host: Host,
    content: Content,
    extensions: Extension,
  ) {
    const direction = host.project.rightToLeft || isMostlyRightToLeft(content.text) ? "rtl" : "ltr";
    const state = createState(content, [
      extensions,
      [
        pageDecorations(hiddenLines(host) + 1),
        flags(),
        suggestions(host.project.palette),
        finding,
        printField,
        this.#strips.of([]),
      ],
      [drawSelection(), highlightActiveLine(), EditorView.lineWrapping],
      EditorView.editorAttributes.of({ dir: direction }),
      EditorView.contentAttributes.of({ "aria-label": t("The text of the page") }),
      EditorView.scrollMargins.of(() => ({ top: SCROLL_MARGIN_PX, bottom: SCROLL_MARGIN_PX })),
      EditorView.updateListener.of((update) => this.update(update)),
      EditorView.domEventObservers({
        copy: () => rememberCopy(this.view.state),
        cut: () => rememberCopy(this.view.state),
        paste({ clipboardData }) {
          const html = clipboardData?.getData("text/html");
          const kept = host.project.rareStyles.reduce((bits, bit) => bits | bit, BOLD | ITALIC);
          expectPaste(html ? fromHtml(html, kept) : undefined);
        },
      }),
      // A drag that starts in the selection would move the words.
      EditorView.domEventHandlers({ dragstart: () => true, drop: () => true }),
      keymap.of([
        { key: "Mod-b", run: () => this.toggleStyle(BOLD) },
        { key: "Mod-i", run: () => this.toggleStyle(ITALIC) },
        { key: "Mod-a", run: selectBody },
        // By the text's order. Going by the screen's would leave out a Latin word that ends a right-to-left line.
        { key: "Home", run: cursorLineStart, shift: selectLineStart },
        { key: "End", run: cursorLineEnd, shift: selectLineEnd },
        { key: "Enter", run: insertNewline, shift: insertNewline },
        { key: "Mod-z", run: () => this.step(undo) },
        { key: "Mod-y", run: () => this.step(redo) },
        { key: "Mod-Shift-z", run: () => this.step(redo) },
        ...historyKeymap.filter(({ run }) => run === undo || run === redo),
        ...EDITING_KEYS,
      ]),
    ]);
    this.view = new EditorView({ state });
    this.scan = new Scan(host.data.image ?? "", this.#stripsButton);
    this.#follower = new Follower(this.view, this.scan, host);
    this.element.classList.toggle("hw-rtl", direction === "rtl");
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "F8") this.#nextDoubt(event.shiftKey);
      else if (event.key === "F9") this.#accept?.();
      else return;
      event.preventDefault();
    });
  }

  get line(): number {
    const { from } = selectionOf(this.view.state);
    return this.#lineStarts().filter((start) => start <= from).length;
  }

  start(_typed: string, line = 0): void {
    const anchor = this.#lineStarts()[line - 1] ?? bodyOf(this.content).from;
    this.#showStrips(preferences.get("strips") === "true");
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  show(content: Content): void {
    this.#showing = true;
    this.view.dispatch(replacement(this.view.state, content));
    this.#showing = false;
  }

  flag(source: Content, doubts: readonly Doubt[], replace: boolean): void {
    this.view.dispatch({ effects: flagging(this.view.state, source, doubts, replace) });
  }

  destroy(): void {
    this.#follower.stop();
    this.view.destroy();
  }

  protected get content(): Content {
    return this.view.state.field(contentField);
  }

  /** The buttons that end both screens' row of tools. */
  protected commonTools(): HTMLElement[] {
    return [
      button("↶", () => this.step(undo), { title: `${t("Undo")} (${MODIFIER}Z)` }),
      button("↷", () => this.step(redo), { title: `${t("Redo")} (${MODIFIER}Y)` }),
    ];
  }

  protected hintBar(): HTMLElement {
    return div("hw-hint-bar", this.hints, this.#doubtsButton);
  }

  protected styleTools(): HTMLElement[] {
    return [
      button(t("Bold"), () => this.toggleStyle(BOLD), { name: "bold", title: `${MODIFIER}B` }),
      button(t("Italic"), () => this.toggleStyle(ITALIC), { name: "italic", title: `${MODIFIER}I` }),
      ...this.host.project.rareStyles.map((bit) =>
        button(bit === SMALL_CAPS ? t("Small capitals") : t("Underline"), () => this.toggleStyle(bit)),
      ),
    ];
  }

  protected update(update: ViewUpdate): void {
    const [content, selection] = [update.state.field(contentField), selectionOf(update.state)];
    if (content !== update.startState.field(contentField) && !this.#showing) this.host.changed(content);
    this.reached = update.changes.mapPos(this.reached);
    if (update.selectionSet && selection.from <= bodyOf(content).to)
      this.reached = Math.max(this.reached, selection.from);
    this.#follower.update(update);
    if (update.transactions.length) this.showHints();
  }

  protected type(text: string): void {
    if (typeIntoBox(text) || this.view.state.readOnly) return;
    this.view.dispatch(this.view.state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
    this.view.focus();
  }

  /** Undo and redo. They also work while the letters are locked. */
  protected step(command: typeof undo): boolean {
    command(this.view);
    return true;
  }

  protected toggleStyle(bit: number): boolean {
    if (this.view.state.readOnly) return true;
    const target = styleTarget(this.view.state);
    toggleStyle(bit)(this.view);
    if (!isEmpty(target)) this.view.dispatch({ effects: suggest.of(restyling(this.content, target, bit)) });
    return true;
  }

  /** What the line of hints says when there is no doubt or suggestion to show. */
  protected abstract idleHint(): Child[];

  /** More buttons for a suggestion. */
  protected suggestionTools(_suggestion: Suggestion): Child[] {
    return [];
  }

  protected showHints(): void {
    const { state } = this.view;
    const [flag, suggestion, count] = [flagAt(state), suggestionOf(state), state.field(openFlags).length];
    this.#accept = undefined;
    fill(
      this.hints,
      ...(flag ? this.#doubtHint(flag) : suggestion ? this.#suggestionHint(suggestion) : this.idleHint()),
    );
    fill(this.#doubtsButton, t("Next doubt ({count})", { count }), h("kbd", {}, "F8"));
    this.#doubtsButton.hidden = !count;
  }

  /** Of the lines that `line` counts. Those that are not shown are at 0. */
  #lineStarts(): number[] {
    return [...Array<number>(hiddenLines(this.host)).fill(0), ...inkedLineStarts(this.content.text)];
  }

  #doubtHint(flag: Doubt): Child[] {
    const take = (reading: string) => () => {
      apply(this.view, (content) => withChanges(content, changeAt(content.text, flag, reading)));
      select(this.view, caretAt(flag.from + reading.length));
    };
    this.#accept = flag.readings[0] === undefined ? undefined : take(flag.readings[0]);
    const offers = flag.readings.map((reading, index) =>
      button(reading ? t("Use “{reading}”", { reading }) : t("Delete"), take(reading), index ? {} : { key: "F9" }),
    );
    return [h("span", { className: "hw-reason" }, flag.reason), ...offers];
  }

  #suggestionHint(suggestion: Suggestion): Child[] {
    const count = suggestion.places.length;
    this.#accept = () => apply(this.view, (content) => followed(content, suggestion));
    const boxed = (words: string) => h("bdi", { className: "hw-sample" }, words.replace(/^ | $/g, "␣"));
    const replace = "bit" in suggestion ? undefined : suggestion.replace;
    let text = t("Change it elsewhere on the page too? Places: {count}.", { count });
    if (replace === "") text = t("Remove it elsewhere on the page too? Places: {count}.", { count });
    if ("bit" in suggestion) {
      text = suggestion.alike
        ? t("Give words of this kind the same style? Places: {count}.", { count })
        : t("Give it the same style elsewhere on the page? Places: {count}.", { count });
    }
    return [
      boxed(suggestion.find),
      ...(replace ? ["→", boxed(replace)] : []),
      h("span", {}, text),
      button(t("Change all"), this.#accept, { key: "F9" }),
      ...this.suggestionTools(suggestion),
    ];
  }

  #nextDoubt(backwards: boolean): void {
    const flag = nextFlag(this.view.state, backwards);
    if (flag) select(this.view, flag);
    else this.host.tell(t("No word is marked as doubtful. Please still check every line."));
    this.view.focus();
  }

  #showStrips(shown: boolean): void {
    this.#hasStrips = shown;
    this.#stripsButton.ariaPressed = String(shown);
    preferences.set("strips", String(shown));
    this.element.classList.toggle("hw-with-strips", shown);
    const strips = shown ? printAboveLines(this.host.data.image ?? "") : [];
    this.view.dispatch({ effects: this.#strips.reconfigure(strips), scrollIntoView: true });
  }
}
