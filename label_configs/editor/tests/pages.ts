// Pages for the tests, written with tags.

import { decode, encode, type TaskData } from "../src/model/codec";
import { type Content, type Range, textOf, type Work } from "../src/model/content";
import { labelled } from "../src/model/spans";

export const TRANSCRIPT: TaskData = { kind: "transcript", page: "p1", round: 1 };

export function transcript(columns: string[], header = "", footer = ""): Work {
  const boxes = { header: [header], columns, footer: [footer] };
  return decode(
    TRANSCRIPT,
    Object.entries(boxes).map(([from_name, text]) => ({ from_name, value: { text } })),
  );
}

/** Header, columns and footer. */
export function boxes(content: Content): string[] {
  return encode(TRANSCRIPT, { ...content, comment: "", noText: false }).flatMap((item) => item.value.text ?? []);
}

export const fieldsTask = (...columns: string[]): TaskData => ({
  kind: "fields",
  page: "p1",
  round: 1,
  transcript: { columns },
});

/** Each label as `marker:words`, on the first place that has those words. */
export function fields(text: string, ...labels: string[]): Work {
  let work = decode(fieldsTask(text), []);
  for (const label of labels) {
    const [marker = "", words = ""] = label.split(/:(.*)/s);
    work = { ...work, ...labelled(work, place(work, words), marker) };
  }
  return work;
}

export function labels(content: Content): string[] {
  const live = content.spans.filter((span) => span.from < span.to);
  return live.map((span) => `${span.marker}:${textOf(content, span)}${span.value ? `=${span.value}` : ""}`);
}

export function place({ text }: Content, words: string): Range {
  const from = text.indexOf(words);
  if (from < 0) throw new Error(`no ${words} in ${text}`);
  return { from, to: from + words.length };
}

/** A seeded source of choices. */
export function chance(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0 || 1;
  const below = (limit: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item };
}

export const PIECES = ["a", "ko", " ", " ", "\n", "שָׁ", "कि", "\u0301", "𒀭", "<", "b>", "❰", "\u2060", ", "];
