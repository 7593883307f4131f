// Two people's rules, combined rule by rule. Word by word, the halves of two rules could make a third.

import { type Row, read, SECTION_NAMES, write } from "./file";

const keyOf = (row: Row): string =>
  JSON.stringify(Object.entries({ ...row, use: row.use !== false }).sort(([a], [b]) => a.localeCompare(b)));

const has = (rows: readonly Row[], row: Row): boolean => rows.some((other) => keyOf(other) === keyOf(row));

/**
 * Both sides' changes, if the form wrote both texts. A rule that both changed is there twice, for a person to choose.
 * Where the form did not write `base`, a rule that only one side removed comes back.
 */
export function mergedRules(base: string, mine: string, theirs: string): string | undefined {
  const merged = read(mine);
  const others = merged && read(theirs);
  if (!merged || !others) return undefined;
  const before = read(base);
  for (const name of SECTION_NAMES) {
    const [old, own, their] = [before?.[name].rows ?? [], merged[name].rows, others[name].rows];
    const kept = own.filter((row) => has(their, row) || !has(old, row));
    const rows = [...kept, ...their.filter((row) => !has(own, row) && !has(old, row))];
    const acceptedMeanwhile = (row: Row) => !before && row.use === false && has(rows, { ...row, use: true });
    merged[name].rows = rows.filter((row) => !acceptedMeanwhile(row));
  }
  return write(merged);
}
