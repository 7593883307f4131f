// What ml_backend/web/rules answers.

import type { Row, Rules, SectionName } from "./file";

/** An option of a list: what the file holds, and what the person reads. */
export interface Choice {
  readonly value: string;
  readonly name: string;
}

export interface Field extends Choice {
  readonly colour: string;
  readonly common: boolean;
}

export interface Slip {
  readonly message: string;
  /** The section, the row's index or a table's key, and the key within the row, as far as they are known. */
  readonly path: readonly (string | number)[];
  /** Counted from 1, where there is no path. */
  readonly line: number;
}

export interface Opened {
  /** Null if the text has a slip. */
  readonly rules: Rules | null;
  readonly fields: readonly Field[];
  readonly looks: readonly Choice[];
  /** Those that only a whole line can have. */
  readonly lineLooks: readonly string[];
  readonly pages: readonly string[];
  readonly sample: string;
  readonly usesLlm: boolean;
  readonly modernTag: string;
}

export interface Checked {
  readonly slips: readonly Slip[];
  /** About rules that are valid, but may not do what is meant. */
  readonly warnings: readonly Slip[];
  readonly inForce: boolean;
  /** Null until someone has submitted rules. */
  readonly textInForce: string | null;
  /** Null while there is a slip, or no page has been read. */
  readonly sample: Sample | null;
}

export interface Sample {
  readonly page: string;
  readonly image: string;
  /** People have labelled its fields. */
  readonly labelled: boolean;
  readonly entries: readonly SampleEntry[];
}

export interface SampleEntry {
  /** Where it starts in the page's text. */
  readonly start: number;
  /** Its lines. `style` has the bits of `STYLES`; `colour` is empty for black. */
  readonly printed: readonly { text: string; style: number; colour: string }[];
  readonly fields: readonly { marker: string; name: string; value: string }[];
}

export type Proposed = Partial<Record<SectionName, Row[]>>;
