// Pairs the lines of the text with the printed ones, by their order and their lengths. No letter is read,
// so it works in any script and on a poor draft.

import { quantile, sum } from "./print.js";

const USUAL_SIZE = 0.7; // of type, against the distance between lines, as `ruler` would measure it
const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: "100px 'Noto Sans', sans-serif" });

/** For each column of plain lines, the printed line of each. Empty if the scan shows no print. */
export function match(columns, print, rightToLeft) {
  const texts = columns.map((lines) => lines.map((line) => ({ length: ruler.measureText(line.trim()).width / 100 })));
  const tries = print.layouts.filter((layout) => layout.some((lines) => lines.length)).flatMap((layout) => {
    const printed = rightToLeft ? layout.toReversed() : layout;
    return orders(texts, printed.length).map((order) => align(order, printed, print.pitch));
  });
  if (!tries.length) return [];
  const { pairs } = tries.reduce((a, b) => (b.cost < a.cost ? b : a));
  return texts.map((lines) => lines.map((line) => pairs.get(line)));
}

// A heading across the page starts new columns, so boxes 1 and 3 may both lie in the first printed column.
function orders(texts, count) {
  if (count < 2 || texts.length <= count) return [texts];
  const stacked = (_, column) => texts.filter((_, at) => at % count === column).flat();
  return [texts, Array.from({ length: count }, stacked)];
}

function align(texts, columns, pitch) {
  const text = texts.flat(), printed = columns.flat();
  const usual = Math.max(quantile(text.map((line) => line.length), 0.75), 5);
  const lengths = printed.map((line) => line.length / pitch);
  const size = quantile(lengths.filter((length) => length > 2), 0.75) / usual || USUAL_SIZE;
  const ends = new Set(columns.flatMap((lines) => [lines[0], lines.at(-1)]));
  const unfinished = sum(text.map((line) => line.length)) * size < 0.7 * sum(lengths);
  const steps = cheapestPath(text.length, printed.length, {
    pair: (t, p) => (text[t].length ? Math.min(Math.abs(lengths[p] / size - text[t].length) / usual, 0.7) : 0.4),
    textAlone: (t) => (text[t].length ? 0.25 + (0.35 * text[t].length) / usual : 0),
    // Running heads are in no column's text, and a text that is still being typed stops early.
    printAlone: (t, p) => (0.05 + (0.4 * lengths[p]) / USUAL_SIZE / usual)
      * (ends.has(printed[p]) || (unfinished && t === text.length) ? 0.4 : 1),
  });
  const oddSize = Math.max(Math.abs(Math.log(size / USUAL_SIZE)) - 0.3, 0);
  return {
    cost: steps.cost + oddSize * sum(text.map((line) => line.length / usual)) + 0.01 * columns.length,
    pairs: new Map(text.map((line, t) => [line, printed[partnerOf(t, steps.partners, texts, text)]])),
  };
}

// A line with no print of its own, such as a wrapped cell, shares that of the nearest line in its column.
function partnerOf(t, partners, texts, text) {
  if (partners[t] !== undefined) return partners[t];
  const own = texts.find((lines) => lines.includes(text[t]));
  const above = partners.findLastIndex((partner, at) => at < t && partner !== undefined);
  return (own.includes(text[above]) ? partners[above] : partners.slice(t).find((p) => p !== undefined))
    ?? partners[above] ?? 0;
}

// The edit distance between two sequences, and the partner that it gives each item of the first.
function cheapestPath(rows, columns, { pair, textAlone, printAlone }) {
  const costs = Array.from({ length: rows + 1 }, () => new Float64Array(columns + 1));
  const both = (t, p) => (t && p ? costs[t - 1][p - 1] + pair(t - 1, p - 1) : Infinity);
  const text = (t, p) => (t ? costs[t - 1][p] + textAlone(t - 1) : Infinity);
  const print = (t, p) => (p ? costs[t][p - 1] + printAlone(t, p - 1) : Infinity);
  for (let t = 0; t <= rows; t++) {
    for (let p = t ? 0 : 1; p <= columns; p++) costs[t][p] = Math.min(both(t, p), text(t, p), print(t, p));
  }
  const partners = Array.from({ length: rows });
  for (let t = rows, p = columns; t;) {
    if (costs[t][p] === print(t, p)) p--;
    else if (costs[t][p] === both(t, p)) partners[--t] = --p;
    else t--;
  }
  return { cost: costs[rows][columns], partners };
}
