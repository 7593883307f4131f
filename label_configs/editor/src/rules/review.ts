// Has the backend check the rules. A slip can hide others and leaves no sample, so the rest is checked again without it.

import { type Row, type Rules, rowsByLine, SECTION_NAMES, write, writtenRows } from "./file";
import type { Checked, Slip } from "./replies";

/** Each round sets aside at least one row. */
const MOST_ROUNDS = 8;

/** What is wrong, and at which control if that is known. */
export interface Remark {
  readonly message: string;
  readonly row?: Row | undefined;
  readonly key?: string;
}

export interface Review extends Omit<Checked, "slips" | "warnings"> {
  readonly slips: readonly Remark[];
  readonly warnings: readonly Remark[];
}

/** `rules` are the form's, if it shows `text`. It gives nothing as soon as `check` does. */
export async function review(
  check: (text: string) => Promise<Checked | undefined>,
  text: string,
  rules: Rules | undefined,
): Promise<Review | undefined> {
  const slips: Remark[] = [];
  let sound = rules;
  for (let round = 1; ; round++) {
    const checked = await check(sound && slips.length ? write(sound) : text);
    if (!checked) return undefined;
    const found = checked.slips.map((slip) => placed(slip, sound));
    slips.push(...found);
    if (!sound || !found.some(({ row }) => row) || round === MOST_ROUNDS) {
      const warnings = checked.warnings.map((warning) => placed(warning, sound));
      return { ...checked, slips, warnings, inForce: checked.inForce && !slips.length };
    }
    sound = without(sound, found);
  }
}

function placed({ path: [section, index, key], line, message }: Slip, rules: Rules | undefined): Remark {
  const name = SECTION_NAMES.find((one) => one === section);
  if (!rules) return { message };
  if (!name) return { message, row: rowsByLine(rules)[line - 1] };
  const rows = writtenRows(rules, name);
  if (typeof index === "number") return { message, row: rows[index], key: String(key) };
  return { message, row: rows.find((row) => (row.key ?? "") === index), key: key ? "key" : "value" };
}

function without(rules: Rules, slips: readonly Remark[]): Rules {
  const isSound = (row: Row) => !slips.some((slip) => slip.row === row);
  const sections = SECTION_NAMES.map((name) => [name, { ...rules[name], rows: rules[name].rows.filter(isSound) }]);
  return Object.fromEntries(sections);
}
