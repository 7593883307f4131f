// The styles of text that is pasted from another program. Its letters always come from the plain text.

import { BOLD, type Content, codeOf, concat, ITALIC, plain, SMALL_CAPS, UNDERLINE } from "../model/content";

const BITS_OF_TAGS: Record<string, number> = { B: BOLD, STRONG: BOLD, I: ITALIC, EM: ITALIC, U: UNDERLINE };

/** The text of a clipboard's HTML, with those of its styles that are among the bits `kept`. */
export function fromHtml(html: string, kept: number): Content {
  const runs = (node: Node, bits: number): Content[] => {
    if (node instanceof Text) return [{ ...plain(node.data), styles: codeOf(bits & kept).repeat(node.length) }];
    if (!(node instanceof HTMLElement) || node.matches("style, script")) return [];
    return [...node.childNodes].flatMap((child) => runs(child, bitsWithin(node, bits)));
  };
  return concat(runs(new DOMParser().parseFromString(html, "text/html").body, 0));
}

/** An element's own CSS outranks its tag: Google Docs wraps all that is copied in a `<b>` of normal weight. */
function bitsWithin({ tagName, style }: HTMLElement, outer: number): number {
  let bits = outer | (BITS_OF_TAGS[tagName] ?? 0);
  for (const [bit, value, isOn] of [
    [BOLD, style.fontWeight, /bold|[6-9]\d\d/],
    [ITALIC, style.fontStyle, /italic|oblique/],
    [SMALL_CAPS, style.fontVariantCaps, /small-caps/],
    [UNDERLINE, style.textDecorationLine, /underline/],
  ] as const) {
    if (value && value !== "inherit") bits = isOn.test(value) ? bits | bit : bits & ~bit;
  }
  return bits;
}
