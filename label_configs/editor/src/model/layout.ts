// The parts of a transcript: header, columns and footer.

import type { Content, Range } from "./content";
import { Break, bodyOf, concat, joinWith, lineAt, linesOf, newline, PLAIN, slice } from "./content";

export type Margin = "header" | "footer";

export interface Line extends Range {
  readonly part: Margin | "body";
  /** Counted from 1; 0 in the header and footer. */
  readonly column: number;
  /** Within its part or column, counted from 1. */
  readonly number: number;
}

export function linesWithParts(content: Content): Line[] {
  const body = bodyOf(content);
  let [column, number] = [0, 0];
  return linesOf(content.text).map((line) => {
    const part = line.from < body.from ? "header" : line.from > body.to ? "footer" : "body";
    const starts = content.styles[line.from - 1] !== PLAIN;
    if (starts && part === "body") column++;
    number = starts ? 1 : number + 1;
    return { ...line, part, column: part === "body" ? column : 0, number };
  });
}

/** Starts a column at a line, or joins the column that starts there to the one before. */
export function withColumnBreakToggled(content: Content, position: number): Content {
  const { styles } = content;
  const body = bodyOf(content);
  const at = lineAt(content.text, position).from - 1;
  if (at < body.from || at >= body.to) return content;
  const style = styles[at] === Break.column ? PLAIN : Break.column;
  return { ...content, styles: styles.slice(0, at) + style + styles.slice(at + 1) };
}

/** Moves the lines of a range from the body to a margin or, if they are in that margin, back. */
export function withLinesMoved(content: Content, range: Range, margin: Margin): Content {
  const lines = linesWithParts(content);
  const end = Math.max(range.from, range.to - 1);
  const reached = lines.filter((line) => line.to >= range.from && line.from <= end && line.from < line.to);
  const leaving = reached.some((line) => line.part === margin);
  const moving = reached.filter((line) => (line.part === margin) === leaving);
  if (!moving.length) return content;
  const staying = lines.filter((line) => !moving.includes(line) && line.from < line.to);
  const [header, body, footer] = (["header", "body", "footer"] as const).map((part) =>
    staying.filter((line) => line.part === part),
  ) as [Line[], Line[], Line[]];
  const inColumn = (column = 1) => moving.map((line) => ({ ...line, column }));
  if (margin === "header") {
    if (leaving) body.unshift(...inColumn(body[0]?.column));
    else header.push(...inColumn(0));
  } else if (leaving) body.push(...inColumn(body.at(-1)?.column));
  else footer.unshift(...inColumn(0));
  const written = (part: Line[]) => {
    const columns = [...new Set(part.map((line) => line.column))].map((column) =>
      part.filter((line) => line.column === column).map((line) => slice(content, line.from, line.to)),
    );
    return joinWith(
      columns.map((column) => joinWith(column, PLAIN)),
      Break.column,
    );
  };
  return concat([written(header), newline(Break.body), written(body), newline(Break.footer), written(footer)]);
}
