// What keys and buttons do to the text, on both screens.

import type { EditorState, StateCommand, Transaction, TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { bitsOf, bodyOf, type Content, codeOf, isEmpty, type Range, textOf, wordAround } from "../model/content";
import { rightToLeftLetters, withHeadwordKept } from "../model/direction";
import { hasStyle, styleForInsertion, withStyle } from "../model/styles";
import { contentField, replacement, selectionOf, setTypingStyle, typingStyle } from "./state";

/** What a style would go on: the selection, or else the word that the caret is in and not just after. */
export function styleTarget(state: EditorState): Range {
  const selection = selectionOf(state);
  const word = wordAround(state.field(contentField).text, selection);
  return isEmpty(selection) && word.to > selection.to ? word : selection;
}

/** A style goes on unless all the chosen letters have it. With none chosen, it is for what is typed next. */
export function toggleStyle(bit: number): StateCommand {
  return ({ state, dispatch }) => {
    const [content, target] = [state.field(contentField), styleTarget(state)];
    const next = bitsOf(state.field(typingStyle) ?? styleForInsertion(content, target)) ^ bit;
    const spec = isEmpty(target)
      ? { effects: setTypingStyle.of(codeOf(next)) }
      : replacement(state, withStyle(content, target, bit, !hasStyle(content, target, bit)));
    dispatch(state.update(spec));
    return true;
  };
}

export const selectBody: StateCommand = ({ state, dispatch }) => {
  const { from, to } = bodyOf(state.field(contentField));
  dispatch(state.update({ selection: { anchor: from, head: to }, userEvent: "select" }));
  return true;
};

/** Changes the page in one step of history, and shows where. */
export function apply(view: EditorView, change: (content: Content, selection: Range) => Content): boolean {
  const before = view.state.field(contentField);
  const after = change(before, selectionOf(view.state));
  if (after !== before) view.dispatch({ ...replacement(view.state, after), scrollIntoView: true });
  return true;
}

export function select(view: EditorView, { from, to }: Range): boolean {
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true, userEvent: "select" });
  return true;
}

/** What follows a keystroke that has just given a misread headword its first right-to-left letter. */
export function keepHeadword(change: Transaction): TransactionSpec | undefined {
  if (!change.isUserEvent("input") || !change.docChanged) return undefined;
  const [before, after] = [change.startState.field(contentField), change.state.field(contentField)];
  const old = textOf(before, wordAround(before.text, selectionOf(change.startState)));
  const now = textOf(after, wordAround(after.text, selectionOf(change.state)));
  const retyped = old !== "" || change.startState.field(typingStyle) !== undefined;
  const turned = retyped && !rightToLeftLetters(old) && rightToLeftLetters(now);
  const kept = turned ? withHeadwordKept(after, selectionOf(change.state).to) : undefined;
  return kept && { ...replacement(change.state, kept.content), selection: { anchor: kept.caret } };
}
