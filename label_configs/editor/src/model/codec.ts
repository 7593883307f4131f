// Between `Work` and the results of the plain screens. label_configs/codec reads and writes the same.

import type { Content, Span, Work } from "./content";
import {
  Break,
  bitOfTag,
  bitsOf,
  bodyOf,
  byPlace,
  codeOf,
  concat,
  isEmpty,
  joinWith,
  linesOf,
  newline,
  PLAIN,
  plain,
  STYLES,
  slice,
  splitAt,
  TAG,
} from "./content";
import { rightToLeftLetters } from "./direction";
import { withoutEmptySpans } from "./spans";

export type Kind = "transcript" | "rules" | "fields";

export interface ResultItem {
  id?: string;
  from_name?: string;
  to_name?: string;
  type?: string;
  /** Label Studio's word for who made it: "prediction", "prediction-changed" or "manual". */
  origin?: string;
  meta?: { line?: number };
  value: {
    text?: string | string[];
    labels?: string[];
    choices?: string[];
    globalOffsets?: { start: number; end: number };
    [more: string]: unknown;
  };
}
export type Result = readonly ResultItem[];

/** A task's data, as studio/push.py writes it. */
export interface TaskData {
  kind: Kind;
  page: string;
  dictionary?: string;
  round: number;
  state?: string;
  image?: string;
  pages?: string[];
  link?: string;
  transcript?: { header?: string; columns: string[] };
}

const NO_TEXT = "No dictionary text on this page";
// The plain transcript screen shows these brackets in place of tags. A printed one follows U+2060.
const BRACKETS: Record<string, string> = { "❰": "<b>", "❱": "</b>", "⟅": "<i>", "⟆": "</i>" };
const SPECIAL = /[\u2060❰❱⟅⟆]/g;
const RIGHT_TO_LEFT_TAGS = Object.fromEntries(Object.entries(BRACKETS).map(([bracket, tag]) => [tag, bracket]));

export function decode(data: TaskData, result: Result): Work {
  const comment = textsOf(result, "comment").join("\n");
  const noText = result.some((item) => item.from_name === "no_text" && item.value.choices?.length);
  const commentLine = result.find((item) => item.from_name === "comment")?.meta?.line;
  return { ...contentOf(data, result), comment, noText, ...(commentLine ? { commentLine } : {}) };
}

export function encode(data: TaskData, work: Work): ResultItem[] {
  if (data.kind === "rules") return [box("rules", "pages", [work.text])];
  const target = data.kind === "fields" ? "text" : "page";
  const place = work.commentLine ? { meta: { line: work.commentLine } } : {};
  const comment = work.comment ? [{ ...box("comment", target, [work.comment]), ...place }] : [];
  return [...(data.kind === "fields" ? encodeFields(data, work) : encodeTranscript(work)), ...comment];
}

/** The notes that came with a draft, in English. */
export function notesOf(result: Result): string[] {
  return textsOf(result, "notes").flatMap((notes) => notes.split("\n"));
}

/** The UTF-16 offset of each code point, and of the end. */
export function unitOffsets(text: string): number[] {
  const offsets = [0];
  let at = 0;
  for (const character of text) {
    at += character.length;
    offsets.push(at);
  }
  return offsets;
}

function contentOf(data: TaskData, result: Result): Content {
  if (data.kind === "rules") return plain(textsOf(result, "rules").join("\n"));
  if (data.kind === "fields") {
    const fixed = textsOf(result, "fixed_text");
    const content = joinWith((fixed.length ? fixed : (data.transcript?.columns ?? [])).map(fromTags), Break.column);
    return { ...content, spans: spansOf(result, content.text) };
  }
  const part = (name: string, between: string) => {
    const texts = textsOf(result, name).map((text) =>
      text.replace(/\u2060([\u2060❰❱⟅⟆])|[❰❱⟅⟆]/g, (mark, printed?: string) => printed ?? BRACKETS[mark] ?? ""),
    );
    return joinWith(texts.map(fromTags), between);
  };
  const [header, body, footer] = [part("header", PLAIN), part("columns", Break.column), part("footer", PLAIN)];
  return concat([header, newline(Break.body), body, newline(Break.footer), footer]);
}

function spansOf(result: Result, text: string): Span[] {
  const offsets = unitOffsets(text);
  const values = new Map(result.filter((item) => item.from_name === "value").map((item) => [item.id, item]));
  const spans = result.flatMap(({ id = "", from_name, origin = "prediction", value: { labels, globalOffsets } }) => {
    const marker = labels?.[0];
    if (from_name !== "field" || !marker || !globalOffsets) return [];
    const [from, to] = [offsets[globalOffsets.start] ?? text.length, offsets[globalOffsets.end] ?? text.length];
    const [first = "", ...more] = [values.get(id)?.value.text ?? []].flat();
    const added = more.filter((text) => text.startsWith("\\"));
    const value = [first, ...more.filter((text) => !added.includes(text))].join(" ").trim();
    const byHand = origin === "prediction" ? {} : { byHand: true as const };
    return [{ id, marker, from, to, ...byHand, ...(value ? { value } : {}), ...(added.length ? { added } : {}) }];
  });
  return spans.filter((span) => !isEmpty(span)).sort(byPlace);
}

function encodeTranscript(work: Work): ResultItem[] {
  const { from, to } = bodyOf(work);
  // For the plain screen's sake: there, a line that starts with <b> would run left to right.
  const brackets = rightToLeftLetters(work.text) > 0;
  const shown = (part: Content) => {
    const text = toTags(part).replace(SPECIAL, "\u2060$&");
    return brackets ? text.replace(/<\/?[bi]>/g, (tag) => RIGHT_TO_LEFT_TAGS[tag] ?? tag) : text;
  };
  const noText = { id: "no_text", from_name: "no_text", to_name: "page", type: "choices" };
  return [
    box("header", "page", [shown(slice(work, 0, from - 1))]),
    box("columns", "page", splitAt(slice(work, from, to), Break.column).map(shown)),
    box("footer", "page", [shown(slice(work, to + 1))]),
    ...(work.noText ? [{ ...noText, value: { choices: [NO_TEXT] } }] : []),
  ];
}

/** Where a letter was fixed, the result holds the whole text, and its offsets count that. */
function encodeFields(data: TaskData, work: Work): ResultItem[] {
  const codePoints = new Map(unitOffsets(work.text).map((unit, index) => [unit, index]));
  const at = (unit: number) => codePoints.get(unit) ?? codePoints.get(unit + 1) ?? 0;
  const items = withoutEmptySpans(work).spans.flatMap(({ id, from, to, marker, byHand, value = "", added = [] }) => {
    const place = { start: "", end: "", startOffset: 0, endOffset: 0, globalOffsets: { start: at(from), end: at(to) } };
    const origin = byHand ? { origin: "manual" } : {};
    const label = {
      id,
      ...origin,
      to_name: "text",
      from_name: "field",
      type: "labels",
      value: { ...place, labels: [marker] },
    };
    const given = { ...label, from_name: "value", type: "textarea", value: { ...place, text: [value, ...added] } };
    return value || added.length ? [label, given] : [label];
  });
  const original = decode(data, []);
  if (original.text === work.text && original.styles === work.styles) return items;
  return [...items, box("fixed_text", "text", splitAt(work, Break.column).map(toTags))];
}

function box(name: string, target: string, text: string[]): ResultItem {
  return { id: name, from_name: name, to_name: target, type: "textarea", value: { text } };
}

function textsOf(result: Result, name: string): string[] {
  return result.flatMap((item) => (item.from_name === name ? (item.value.text ?? []) : []));
}

/** A tag left open closes at the end of its line, and a stray closer is ignored. */
function fromTags(tagged: string): Content {
  const lines = tagged.split(/\r\n?|\n/).map((line) => {
    const [text = "", ...rest] = line.split(TAG);
    const runs = [plain(text)];
    for (let [at, bits] = [0, 0]; at < rest.length; at += 3) {
      const [closer, name, run = ""] = rest.slice(at, at + 3);
      bits = closer ? bits & ~bitOfTag(name) : bits | bitOfTag(name);
      runs.push({ text: run, styles: codeOf(bits).repeat(run.length), spans: [] });
    }
    return concat(runs);
  });
  return joinWith(lines, PLAIN);
}

function toTags({ text, styles }: Content): string {
  const tagged = linesOf(text).map(({ from, to }) =>
    styles
      .slice(from, to)
      .replace(/(.)\1*/g, (run, code: string, at: number) =>
        STYLES.filter(([bit]) => bitsOf(code) & bit).reduceRight(
          (inner, [, name]) => `<${name}>${inner}</${name}>`,
          text.slice(from + at, from + at + run.length),
        ),
      ),
  );
  return tagged.join("\n");
}
