// Buttons for the letters and signs that a keyboard may lack. No button ever moves.

import { t } from "../i18n";
import { button, div } from "../shell/dom";

/** Signs that many dictionaries print, and the commonest combining marks. */
const COMMON = [
  ..."√×«»‹›„“”‘’ʼʻʔ–—…·•°′″†‡§¶¹²³⁴⁵⁶⁷⁸⁹⁰½→←↔⟨⟩‖∼≈±áàâäéèêëíîïóôöúûüçñæœßðþŋɛɔəʃʒɣɲɨʉ",
  ..."\u0301\u0300\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0323\u0325\u0327\u0328\u0331\u0361",
];
export const UNREADABLE = "\ufffd";

export function palette(letters: readonly string[], type: (text: string) => void): HTMLElement {
  const key = (letter: string) => button(/^\p{M}/u.test(letter) ? `◌${letter}` : letter, () => type(letter));
  const more = div("hw-keys", ...COMMON.filter((sign) => !letters.includes(sign)).map(key));
  more.hidden = true;
  const toggle = button(t("More signs"), () => {
    more.hidden = !more.hidden;
    toggle.ariaPressed = String(!more.hidden);
  });
  const unreadable = button(`${UNREADABLE} ${t("Unreadable")}`, () => type(UNREADABLE), {
    title: t("Stands for a letter that cannot be read"),
  });
  for (const wide of [toggle, unreadable]) wide.className = "hw-wide";
  return div("hw-palette", div("hw-keys", unreadable, toggle, ...letters.map(key)), more);
}

/** Types into the box that has the focus, if one has: a value, a note or a search. */
export function typeIntoBox(text: string): boolean {
  const box = document.activeElement;
  if (!(box instanceof HTMLTextAreaElement || (box instanceof HTMLInputElement && box.type === "text"))) return false;
  box.setRangeText(text, box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}
