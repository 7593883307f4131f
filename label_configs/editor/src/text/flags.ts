// Places worth a look. Each stays on its word through edits, and is done once that word is changed or labelled.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { byPlace, type Content, isEmpty, overlap, type Range, textOf, trimmed } from "../model/content";
import { changesBetween } from "../model/differences";
import { moved } from "../model/edits";
import { fieldsOf } from "../model/spans";
import { contentField } from "./state";

export interface Doubt extends Range {
  readonly reason: string;
  /** What may stand in place of the words. */
  readonly readings: readonly string[];
}

interface Flag extends Doubt {
  /** The words and their labels when they were flagged. */
  readonly subject: string;
}

const addFlags = StateEffect.define<{ flags: readonly Flag[]; replace: boolean }>();

const flagsField = StateField.define<readonly Flag[]>({
  create: () => [],
  update(old, change) {
    const { text } = change.state.field(contentField);
    let flags = change.docChanged ? old.map((flag) => ({ ...flag, ...moved(flag, change.changes, text) })) : old;
    for (const effect of change.effects) {
      if (effect.is(addFlags)) flags = [...(effect.value.replace ? [] : flags), ...effect.value.flags].sort(byPlace);
    }
    return flags;
  },
});

function subjectIn(content: Content): (range: Range) => string {
  const fields = fieldsOf(content);
  return (range) => {
    const labels = fields.filter((span) => overlap(span, range));
    return JSON.stringify([textOf(content, range), labels.map(({ marker, value, byHand }) => [marker, value, byHand])]);
  };
}

/** Flags the doubts of `source`, which may be an earlier version of the page. */
export function flagging(state: EditorState, source: Content, doubts: readonly Doubt[], replace: boolean) {
  const { text } = state.field(contentField);
  const [changes, subject] = [changesBetween(source.text, text), subjectIn(source)];
  const flags = doubts.map((doubt) => ({
    ...doubt,
    ...moved(doubt, changes, text),
    subject: subject(trimmed(source.text, doubt)),
  }));
  return addFlags.of({ flags, replace });
}

/** Those not dealt with yet, in order. */
export const openFlags = StateField.define<readonly Doubt[]>({
  create: () => [],
  update(open, { state, startState }) {
    const [flags, content] = [state.field(flagsField), state.field(contentField)];
    if (flags === startState.field(flagsField) && content === startState.field(contentField)) return open;
    const subject = subjectIn(content);
    return flags.filter((flag) => !isEmpty(flag) && subject(flag) === flag.subject);
  },
});

export function flagAt(state: EditorState): Doubt | undefined {
  const { from, to } = state.selection.main;
  const touching = state.field(openFlags).filter((flag) => flag.from <= from && to <= flag.to);
  return touching.find((flag) => flag.from === from && flag.to === to) ?? touching[0];
}

/** The next after the selection, or the one before it. It goes round at the page's end. */
export function nextFlag(state: EditorState, backwards: boolean): Doubt | undefined {
  const [open, here] = [state.field(openFlags), state.selection.main];
  if (backwards) return open.findLast((flag) => byPlace(flag, here) < 0) ?? open.at(-1);
  return open.find((flag) => byPlace(flag, here) > 0) ?? open[0];
}

const DOUBT = Decoration.mark({ class: "hw-doubt" });

export function flags(): Extension {
  const marks = (state: EditorState) => state.field(openFlags).map(({ from, to }) => DOUBT.range(from, to));
  return [
    flagsField,
    openFlags,
    EditorView.decorations.compute([openFlags], (state) => Decoration.set(marks(state), true)),
  ];
}
