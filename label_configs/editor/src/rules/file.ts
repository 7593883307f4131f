// The text that the form stores: YAML with one rule a line, each line being JSON too.
// It holds half-written rules as well, so every keystroke is saved. Any other YAML is read by the backend.

export type Value = string | boolean | readonly string[];
/** One rule, with the keys of dictionary/rules. A table's row has `key` and `value`, a sentence only `value`. */
export type Row = Record<string, Value>;

/** How the file holds each section, in the file's order. */
export const SHAPES = {
  markers: "list",
  entries: "list",
  looks: "list",
  captions: "list",
  relabel: "list",
  case: "list",
  values: "list",
  repeats: "list",
  styles: "list",
  parts_of_speech: "table",
  spellings: "table",
  abbreviations: "table",
  rules: "sentences",
} as const;
export type SectionName = keyof typeof SHAPES;
export const SECTION_NAMES = Object.keys(SHAPES) as SectionName[];

/** The form does not show the file's comments, and keeps each with its section. */
export type Rules = Record<SectionName, { comments: string[]; rows: Row[] }>;

/** What YAML takes for a line break or refuses, and what the file's reader takes for a space. */
const UNSAFE = /[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g;
const TABLE_ROW = /^ {2}("(?:[^"\\]|\\.)*"): (".*")$/;

export function write(rules: Rules): string {
  return linesOf(rules)
    .map(({ text }) => `${text}\n`)
    .join("");
}

/** The row on each line of the text, if the line has one. */
export function rowsByLine(rules: Rules): (Row | undefined)[] {
  return linesOf(rules).map(({ row }) => row);
}

/** The rules of a text that `write` gave, and nothing for any other text. */
export function read(text: string): Rules | undefined {
  const rules = Object.fromEntries(SECTION_NAMES.map((name) => [name, { comments: [], rows: [] }])) as unknown as Rules;
  let comments: string[] = [];
  let section: SectionName | undefined;
  for (const line of text.split("\n").filter(Boolean)) {
    const heading = SECTION_NAMES.find((name) => line === `${name}:`);
    if (line.startsWith("#")) comments.push(line);
    else if (heading) [section, rules[heading].comments, comments] = [heading, comments, []];
    else {
      const row = section && rowOf(line, section);
      if (!section || !row) return undefined;
      rules[section].rows.push(row);
    }
  }
  return write(rules).trim() === text.trim() ? rules : undefined;
}

/** The rows that the text holds: not those in which nothing has been typed or chosen. */
export function writtenRows(rules: Rules, name: SectionName): Row[] {
  return rules[name].rows.filter((row) => Object.values(row).some((value) => value === false || hasContent(value)));
}

const hasContent = (value: Value): boolean => typeof value !== "boolean" && value.length > 0;

function linesOf(rules: Rules): { text: string; row?: Row }[] {
  return SECTION_NAMES.flatMap((name) => [
    ...rules[name].comments.map((text) => ({ text })),
    { text: `${name}:` },
    ...writtenRows(rules, name).map((row) => ({ text: lineOf(row, name), row })),
    { text: "" },
  ]);
}

function lineOf(row: Row, name: SectionName): string {
  if (SHAPES[name] === "table") return `  ${quoted(row.key ?? "")}: ${quoted(row.value ?? "")}`;
  if (SHAPES[name] === "sentences") return `- ${quoted(row.value ?? "")}`;
  const pairs = Object.entries(row).map(([key, value]) => `${quoted(key)}: ${quoted(value)}`);
  return `- {${pairs.join(", ")}}`;
}

function quoted(value: Value): string {
  return JSON.stringify(value).replace(UNSAFE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function rowOf(line: string, name: SectionName): Row | undefined {
  try {
    if (SHAPES[name] === "table") {
      const [, key = "", value = ""] = TABLE_ROW.exec(line) ?? [];
      return { key: JSON.parse(key), value: JSON.parse(value) };
    }
    const item = JSON.parse(line.slice("- ".length));
    const row = SHAPES[name] === "sentences" ? { value: item } : item;
    return Object.values(row).every(isValue) ? row : undefined;
  } catch {
    return undefined;
  }
}

function isValue(value: unknown): boolean {
  return (
    ["string", "boolean"].includes(typeof value) ||
    (Array.isArray(value) && value.every((one) => typeof one === "string"))
  );
}
