// A page's styles and spans as CodeMirror state, so that undo covers them together with the text.

import { history, invertedEffects, isolateHistory } from "@codemirror/commands";
import type { ChangeSpec, Extension, Transaction, TransactionSpec } from "@codemirror/state";
import { ChangeSet, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Break, type Content, plain, type Range, slice, TAG } from "../model/content";
import { changesBetween } from "../model/differences";
import { edited, toDocument } from "../model/edits";
import { firstTag, stylesOf } from "../model/styles";

/** Holds the whole content after its transaction. History keeps the one before, so nothing is mapped. */
const setContent = StateEffect.define<Content>();

/** The style of the next letter, if the caret does not move first. */
export const setTypingStyle = StateEffect.define<string>();

export const typingStyle = StateField.define<string | undefined>({
  create: () => undefined,
  update(style, change) {
    for (const effect of change.effects) if (effect.is(setTypingStyle)) return effect.value;
    if (!change.docChanged) return change.selection ? undefined : style;
    // A word that is erased and retyped keeps its style.
    let erased: string | undefined;
    const { text, styles } = change.startState.field(contentField);
    change.changes.iterChangedRanges((from, to, start, end) => {
      if (start === end && from < to && /\S/.test(text[from] ?? "")) erased = styles[from];
    });
    return change.isUserEvent("delete") ? erased : undefined;
  },
});

export const contentField = StateField.define<Content>({
  create: (state) => plain(state.doc.toString()),
  update: (content, change) => contentAfter(content, change),
});

/** What was last copied on any page. The clipboard itself gets plain text. */
let copied = plain("");
/** What another program put on the clipboard, if the last paste came with styles. */
let foreign: Content | undefined;

export function expectPaste(styled: Content | undefined): void {
  foreign = styled;
}

export function rememberCopy(state: EditorState): void {
  const { from, to } = state.selection.main;
  copied = slice(state.field(contentField), from, to);
}

export function createState(content: Content, extensions: Extension): EditorState {
  return EditorState.create({
    doc: toDocument(content.text),
    extensions: [
      contentField.init(() => content),
      typingStyle,
      history({ minDepth: 500 }),
      invertedEffects.of((change) =>
        change.docChanged || change.effects.some((effect) => effect.is(setContent))
          ? [setContent.of(change.startState.field(contentField))]
          : [],
      ),
      // Filters run last first.
      EditorState.transactionFilter.of(withTagsAsStyles),
      EditorState.transactionFilter.of(withBreaksKept),
      extensions,
    ],
  });
}

/** One step of history that turns the page into `content`. The caret stays with its words. */
export function replacement(state: EditorState, content: Content): TransactionSpec {
  const { text } = state.field(contentField);
  return {
    changes: text === content.text ? [] : changesBetween(text, content.text),
    effects: setContent.of(content),
    annotations: isolateHistory.of("full"),
    filter: false,
  };
}

function contentAfter(content: Content, change: Transaction): Content {
  const given = change.effects.findLast((effect) => effect.is(setContent));
  if (given?.is(setContent)) return given.value;
  if (!change.docChanged) return content;
  return edited(content, change.changes, (inserted) => {
    const own = inserted === copied.text ? copied.styles : undefined;
    const pasted = change.isUserEvent("input.paste") ? (foreign ? stylesOf(foreign, inserted) : own) : undefined;
    return pasted ?? change.startState.field(typingStyle)?.repeat(inserted.length);
  });
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are its subject
const LINE_ENDS = /[\v\f\x1c-\x1e\x85\u2028\u2029]/g;

/** As the server would store it: its line ends, and U+FFFD for what is never print. */
function printable(text: string): string {
  return text.replace(LINE_ENDS, "\n").replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** No edit joins the header or footer to the body, and no single Backspace joins two columns. */
function withBreaksKept(change: Transaction): Transaction | TransactionSpec {
  const { styles } = change.startState.field(contentField);
  const specs: ChangeSpec[] = [];
  let caret: number | undefined;
  change.changes.iterChanges((from, to, start, _end, inserted) => {
    const insert = printable(inserted.toString());
    const kept = to - from === 1 ? Object.values<string>(Break) : [Break.body, Break.footer];
    const breaks = [...styles.slice(from, to)].flatMap((style, index) => (kept.includes(style) ? from + index : []));
    if (breaks.length || insert !== inserted.toString()) caret = start + insert.length;
    if (breaks.length === to - from && to > from && !insert) caret = change.startState.selection.main.head;
    let at = from;
    for (const end of [...breaks, to]) {
      specs.push({ from: at, to: end, insert: at === from ? insert : "" });
      at = end + 1;
    }
  });
  if (caret === undefined) return change;
  return { changes: specs, selection: { anchor: caret }, scrollIntoView: true, userEvent: eventOf(change) };
}

/** A typed or pasted `<b>` or `<i>` becomes the style that the export would make of it. */
function withTagsAsStyles(change: Transaction): Transaction | TransactionSpec {
  if (!change.docChanged || !TAG.test(change.newDoc.toString())) return change;
  let content = contentAfter(change.startState.field(contentField), change);
  let [changes, selection] = [change.changes, change.newSelection];
  const effects: StateEffect<unknown>[] = [];
  for (let tag = firstTag(content); tag; tag = firstTag(content)) {
    if (tag.tags[0]?.to === selection.main.head) effects.push(setTypingStyle.of(tag.next));
    const removal = ChangeSet.of(tag.tags, content.text.length);
    content = edited({ ...content, styles: tag.styles }, removal);
    [changes, selection] = [changes.compose(removal), selection.map(removal)];
  }
  return { changes, selection, effects: [...effects, setContent.of(content)], userEvent: eventOf(change) };
}

function eventOf(change: Transaction): string {
  return ["input.paste", "input", "delete"].find((event) => change.isUserEvent(event)) ?? "input";
}

export const selectionOf = (state: EditorState): Range => state.selection.main;
