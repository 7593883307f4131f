// After a correction, the same correction for the rest of the page.

import { type EditorState, type Extension, Facet, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { type Content, type Range, textOf, trimmed } from "../model/content";
import { withChanges } from "../model/edits";
import { changeAt, occurrences, type Replacement, suggestedBy, surroundings, wordsLike } from "../model/search";
import { hasStyle, withStyle } from "../model/styles";
import { contentField } from "./state";

interface Restyling {
  readonly find: string;
  readonly bit: number;
  readonly on: boolean;
  /** The places have words of the same kind, and not the same words. */
  readonly alike: boolean;
}

export type Suggestion = (Replacement | Restyling) & { readonly places: readonly Range[] };

/** A run of keystrokes at one place: what they have touched, and its line as it was before them. */
interface Burst extends Range {
  readonly line: string;
}

export const suggest = StateEffect.define<Suggestion | undefined>();
const paletteLetters = Facet.define<string>();

const field = StateField.define<{ burst?: Burst; suggestion?: Suggestion | undefined }>({
  create: () => ({}),
  update(value, change) {
    for (const effect of change.effects) if (effect.is(suggest)) return { suggestion: effect.value };
    if (change.state.field(contentField) === change.startState.field(contentField)) return value;
    const burst = extended(value.burst, change);
    if (!burst) return {};
    const line = change.state.doc.lineAt(burst.from).text;
    const fix = suggestedBy(burst.line, line, change.state.facet(paletteLetters));
    const { text } = change.state.field(contentField);
    const found = (fix ? occurrences(text, fix.find, fix.wholeWord) : []).filter(
      (place) => !fix?.amid || surroundings(text, place) === fix.amid,
    );
    const places = found.filter(({ from, to }) => to < burst.from || burst.to < from);
    return { burst, suggestion: fix && places.length ? { ...fix, places } : undefined };
  },
});

function extended(burst: Burst | undefined, change: Transaction): Burst | undefined {
  const touched: [Range, Range][] = [];
  change.changes.iterChangedRanges((from, to, start, end) =>
    touched.push([
      { from, to },
      { from: start, to: end },
    ]),
  );
  const [old, now] = touched[0] ?? [];
  const typed = change.isUserEvent("input") || change.isUserEvent("delete");
  if (!old || !now || !typed || touched.length > 1 || change.newDoc.lines !== change.startState.doc.lines)
    return undefined;
  if (!burst || old.to < burst.from || burst.to < old.from)
    return { ...now, line: change.startState.doc.lineAt(old.from).text };
  return {
    line: burst.line,
    from: Math.min(burst.from, now.from),
    to: Math.max(change.changes.mapPos(burst.to, 1), now.to),
  };
}

export const suggestionOf = (state: EditorState): Suggestion | undefined => state.field(field).suggestion;

/**
 * The places that lack the style just given to a range, or have the one just taken off: those with words of its
 * kind, if it has one, or else with the same words.
 */
export function restyling(content: Content, range: Range, bit: number): Suggestion | undefined {
  const [find, on] = [textOf(content, trimmed(content.text, range)), hasStyle(content, range, bit)];
  const alike = wordsLike(content.text, find);
  const found = alike ?? occurrences(content.text, find, true);
  const places = found.filter((place) => hasStyle(content, place, bit) !== on);
  return places.length ? { find, bit, on, alike: Boolean(alike), places } : undefined;
}

export function followed(content: Content, suggestion: Suggestion): Content {
  const { places } = suggestion;
  if ("bit" in suggestion)
    return places.reduce((all, place) => withStyle(all, place, suggestion.bit, suggestion.on), content);
  return withChanges(
    content,
    places.map((place) => changeAt(content.text, place, suggestion.replace)),
  );
}

export const FOUND = Decoration.mark({ class: "hw-found" });

export function suggestions(palette: readonly string[]): Extension {
  const marks = (state: EditorState) => suggestionOf(state)?.places.map(({ from, to }) => FOUND.range(from, to)) ?? [];
  return [
    field,
    palette.map((letter) => paletteLetters.of(letter)),
    EditorView.decorations.compute([field], (state) => Decoration.set(marks(state))),
  ];
}
