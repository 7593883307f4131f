// The controls of a rule. Each shows any value that a file may hold, and changes it only when it is used.

import { t } from "../i18n";
import { button, div, fill, h } from "../shell/dom";
import type { Value } from "./file";
import type { Choice, Opened } from "./replies";
import type { Control } from "./sections";

/** The value of the option that leads to a text box. No marker or text is a single space. */
const OTHER = " ";

export interface Vocabulary {
  readonly book: Opened;
  /** The fields that the rules list as the book's, as they are now. */
  listedFields(): Choice[];
}

type Change = (value: Value) => void;
type Group = readonly [title: string, choices: readonly Choice[]];

export function controlFor(control: Control, value: Value | undefined, change: Change, words: Vocabulary): HTMLElement {
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  const { label } = control;
  switch (control.kind) {
    case "text":
      return textBox(label, text, change, control.example);
    case "prose":
      return typed(h("textarea", { rows: 1 }), label, text, change);
    case "choice":
      return select(label, () => [["", choicesOf(control.options)]], text || Object.keys(control.options)[0], change);
    case "choiceOrText":
      return selectOrText(label, [["", choicesOf(control.options)]], t("this text:"), text, change);
    case "fieldOrCode":
      return selectOrText(
        label,
        [noChoice(t("Choose…")), ...standardFields(words)],
        t("my own, with the code:"),
        text,
        change,
      );
    case "field":
      return select(label, () => [noChoice(control.none), ...fields(words)], text, change);
    case "fields":
      return several(control, () => fields(words), value, change);
    case "looks":
      return several(control, () => [["", words.book.looks]], value, change);
    case "wordLooks": {
      const looks = words.book.looks.filter((look) => !words.book.lineLooks.includes(look.value));
      return several(control, () => [["", looks]], value, change);
    }
  }
}

const choicesOf = (options: Record<string, string>) =>
  Object.entries(options).map(([value, name]) => ({ value, name }));
const noChoice = (name: string): Group => ["", [{ value: "", name }]];
const find = (groups: readonly Group[], value: string) =>
  groups.flatMap(([, choices]) => choices).find((choice) => choice.value === value);

function standardFields({ book }: Vocabulary, besides: readonly Choice[] = []): Group[] {
  const left = book.fields.filter(({ value }) => !besides.some((other) => other.value === value));
  const rare = left.filter(({ common }) => !common).sort((a, b) => a.name.localeCompare(b.name));
  return [
    [t("Usual fields"), left.filter(({ common }) => common)],
    [t("Other fields"), rare],
  ];
}

function fields(words: Vocabulary): Group[] {
  const listed = words.listedFields();
  return [[t("The book's fields"), listed], ...standardFields(words, listed)];
}

function typed<Box extends HTMLInputElement | HTMLTextAreaElement>(
  box: Box,
  label: string,
  value: string,
  change: Change,
) {
  return Object.assign(box, {
    value,
    ariaLabel: label,
    dir: "auto",
    spellcheck: false,
    oninput: () => change(box.value),
  });
}

function textBox(label: string, value: string, change: Change, placeholder = ""): HTMLInputElement {
  return typed(
    h("input", { type: "text", placeholder, autocomplete: "off", autocapitalize: "off" }),
    label,
    value,
    change,
  );
}

/** Its options are made anew when it gets the focus, since the book's own fields can change. */
function select(label: string, groups: () => readonly Group[], value = "", change: (value: string) => void) {
  const list = h("select", { ariaLabel: label, onchange: () => change(list.value) });
  let drawn = "";
  const draw = (chosen: string) => {
    const now = groups();
    if (drawn === JSON.stringify(now)) return;
    drawn = JSON.stringify(now);
    const unknown: Group[] = find(now, chosen) ? [] : [["", [{ value: chosen, name: chosen }]]];
    const children = [...unknown, ...now].flatMap(([title, choices]): HTMLElement[] => {
      const options = choices.map(({ value, name }) => tinted(h("option", { value }, name), value));
      return title && options.length ? [h("optgroup", { label: title }, ...options)] : options;
    });
    fill(list, ...children);
    list.value = chosen;
  };
  draw(value);
  tinted(list, value).addEventListener("change", () => tinted(list, list.value));
  list.onfocus = () => draw(list.value);
  return list;
}

/** A look that is a colour is written in that colour, on white as in the book. */
function tinted<Shown extends HTMLElement>(element: Shown, look: string): Shown {
  const digits = /^colour ([0-9a-f]{6})$/.exec(look)?.[1];
  Object.assign(element.style, { color: digits ? `#${digits}` : "", backgroundColor: digits ? "white" : "" });
  return element;
}

function selectOrText(label: string, groups: readonly Group[], other: string, value: string, change: Change) {
  const isOption = Boolean(find(groups, value));
  const box = textBox(`${label}: ${other}`, isOption ? "" : value, change);
  box.hidden = isOption;
  const all = () => [...groups, ["", [{ value: OTHER, name: other }]] as const];
  const list = select(label, all, isOption ? value : OTHER, (chosen) => {
    box.hidden = chosen !== OTHER;
    change(chosen === OTHER ? box.value : chosen);
  });
  return div("hw-together", list, box);
}

/** One list for each choice made, and a button for a further one. */
function several(
  { label, none }: Control & { none: string },
  groups: () => readonly Group[],
  value: Value = [],
  change: Change,
) {
  const element = div("hw-together");
  const more = button("+", () => add("").focus(), { title: t("Add another") });
  const chosen = () => [...element.querySelectorAll("select")].map((list) => list.value).filter(Boolean);
  const add = (one: string) => {
    const empty = noChoice(element.querySelector("select") ? "—" : none);
    const list = select(
      label,
      () => [empty, ...groups()],
      one,
      () => {
        more.hidden = !chosen().length;
        change([...new Set(chosen())]);
      },
    );
    more.before(list);
    return list;
  };
  element.append(more);
  const values = [value].flat().map(String);
  for (const one of values.length ? values : [""]) add(one);
  more.hidden = !values.length;
  return element;
}
