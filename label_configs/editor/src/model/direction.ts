// Right-to-left text.

import { type Content, concat, lineAt, slice } from "./content";

const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;

export const rightToLeftLetters = (text: string): number => text.match(RIGHT_TO_LEFT)?.length ?? 0;

export function isMostlyRightToLeft(text: string): boolean {
  return 2 * rightToLeftLetters(text) > (text.match(/\p{L}/gu)?.length ?? 0);
}

/**
 * Keeps a corrected headword at the right margin of a right-to-left line.
 *
 * Misread as Latin letters, it is the last word of the Latin run that starts the line, and shows at the
 * right margin. Its first right-to-left letter would send it to the far end of that run. So it moves to the
 * start of the line, where it is printed. `caret` is just after that letter.
 */
export function withHeadwordKept(content: Content, caret: number): { content: Content; caret: number } | undefined {
  const { text } = content;
  const line = lineAt(text, caret);
  const from = line.from + text.slice(line.from, caret).search(/\S*$/);
  const to = caret + text.slice(caret, line.to).search(/\s|$/);
  const gloss = text.slice(line.from, from);
  const nextLetter = /\p{L}/u.exec(text.slice(to, line.to))?.[0];
  if (!/\p{L}/u.test(gloss) || rightToLeftLetters(gloss) || (nextLetter && !rightToLeftLetters(nextLetter)))
    return undefined;
  const space = line.from + gloss.trimEnd().length;
  const order = [
    [0, line.from],
    [from, to],
    [space, from],
    [line.from, space],
    [to, text.length],
  ] as const;
  return { content: concat(order.map(([start, end]) => slice(content, start, end))), caret: line.from + caret - from };
}
