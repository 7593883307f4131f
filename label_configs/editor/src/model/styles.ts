// Bold, italic and the rarer styles.

import { bitOfTag, bitsOf, type Content, codeOf, lineAt, linesOf, PLAIN, type Range, TAG, trimmed } from "./content";

const isInked = (character: string | undefined) => character !== undefined && /\S/.test(character);

/** New text takes the style of what it replaces, or else of the word that it touches. */
export function styleForInsertion({ text, styles }: Content, { from, to }: Range): string {
  const replaced = text.slice(from, to).search(/\S/);
  const source = [replaced < 0 ? -1 : from + replaced, from - 1, to].find((at) => isInked(text[at]));
  return styles[source ?? (text[from - 1] === "\n" ? -1 : from - 1)] ?? PLAIN;
}

/**
 * The styles of `source`, laid on a text that has the same letters, however it is spaced. A space has those of
 * both its neighbours. Nothing if the letters differ, or if none of them has a style.
 */
export function stylesOf(source: Content, text: string): string | undefined {
  const letters = Array.from(source.text.matchAll(/\S/g), ({ index }) => bitsOf(source.styles[index]));
  if (source.text.replace(/\s/g, "") !== text.replace(/\s/g, "") || !letters.some(Boolean)) return undefined;
  let next = 0;
  return text.replace(/./gs, (character) =>
    codeOf(isInked(character) ? (letters[next++] ?? 0) : (letters[next - 1] ?? 0) & (letters[next] ?? 0)),
  );
}

/** Whether every letter of the range has the style. */
export function hasStyle({ text, styles }: Content, { from, to }: Range, bit: number): boolean {
  for (let at = from; at < to; at++) if (isInked(text[at]) && !(bitsOf(styles[at]) & bit)) return false;
  return true;
}

/** Puts a style on a range or takes it off. Spaces at the edge of a styled stretch are left plain. */
export function withStyle(content: Content, range: Range, bit: number, on: boolean): Content {
  let { styles } = content;
  for (const line of linesOf(content.text)) {
    let { from, to } = trimmed(content.text, {
      from: Math.max(line.from, range.from),
      to: Math.min(line.to, range.to),
    });
    if (line.to <= range.from || line.from >= range.to || from >= to) continue;
    while (!on && from > line.from && !isInked(content.text[from - 1])) from--;
    while (!on && to < line.to && !isInked(content.text[to])) to++;
    styles = painted(styles, { from, to }, bit, on);
  }
  return { ...content, styles };
}

/**
 * The first typed or pasted tag, and the styles that it asks for. A transcript cannot hold one as text.
 * `next` is the style of a letter typed just after it. An opener reaches to its closer or the line's end.
 * A lone closer ends the styled stretch that it is in.
 */
export function firstTag({ text, styles }: Content): { tags: Range[]; styles: string; next: string } | undefined {
  const tag = TAG.exec(text);
  if (!tag) return undefined;
  const bit = bitOfTag(tag[2]);
  const first = { from: tag.index, to: tag.index + tag[0].length };
  const end = lineAt(text, first.to).to;
  const next = painted(styles[first.from] ?? PLAIN, { from: 0, to: 1 }, bit, !tag[1]);
  if (tag[1]) {
    let to = first.to;
    while (to < end && bitsOf(styles[to]) & bit) to++;
    return { next, tags: [first], styles: painted(styles, { from: first.to, to }, bit, false) };
  }
  const closer = text.slice(first.to, end).indexOf(`</${tag[2]}>`);
  const to = closer < 0 ? end : first.to + closer;
  const tags = closer < 0 ? [first] : [first, { from: to, to: to + tag[0].length + 1 }];
  return { next, tags, styles: painted(styles, { from: first.to, to }, bit, true) };
}

function painted(styles: string, { from, to }: Range, bit: number, on: boolean): string {
  const middle = styles.slice(from, to).replace(/./g, (code) => codeOf(on ? bitsOf(code) | bit : bitsOf(code) & ~bit));
  return styles.slice(0, from) + middle + styles.slice(to);
}
