import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode } from "../src/model/codec";
import { type Content, caretAt, textOf } from "../src/model/content";
import { withChanges } from "../src/model/edits";
import {
  entryStarts,
  isRestricted,
  labelled,
  targetOf,
  unlabelled,
  withEntryToggled,
  withRestrictionToggled,
  withValue,
} from "../src/model/spans";
import { fields, fieldsTask, labels, place } from "./pages";

const PAGE = fields("aba n. cold, clear water", "lx:aba", "ps:n.", "ge:cold, clear water");
const label = (content: Content, words: string, marker: string) => labelled(content, place(content, words), marker);

test("a label replaces what its words had, and the words around keep theirs", () => {
  assert.deepEqual(labels(label(PAGE, "clear", "nt")).slice(2), ["ge:cold", "nt:clear", "ge:water"]);
});

test("the same label resizes a field; relabelling keeps its id and value, and resizing drops the value", () => {
  const { id = "" } = PAGE.spans[2] ?? {};
  const valued = withValue(PAGE, id, "rain");
  assert.deepEqual(label(valued, "cold, clear water", "de").spans[2], { ...valued.spans[2], marker: "de" });
  assert.deepEqual(label(valued, "water", "ge").spans.slice(2), [
    { id, marker: "ge", byHand: true, ...place(PAGE, "water") },
  ]);
});

test("a caret in an unlabelled word means that word and no other part", () => {
  const page = fields("aba2 n. water", "lx:aba", "ge:water");
  const target = (at: number) => textOf(page, targetOf(page, caretAt(at)));
  assert.deepEqual([target(1), target(4), target(5), target(10)], ["aba", "2", "n", "water"]);
});

test("an entry mark leaves the label under it, and goes when its headword does", () => {
  const marked = withEntryToggled(PAGE, place(PAGE, "aba"));
  assert.deepEqual(labels(marked), ["lx:aba", "entry:aba", ...labels(PAGE).slice(1)]);
  assert.deepEqual(withEntryToggled(marked, place(PAGE, "b")), PAGE);
  assert.deepEqual(entryStarts(label(marked, "aba", "xv")), []);
  assert.deepEqual(entryStarts(label(marked, "water", "lx")), [0, place(PAGE, "water").from]);
});

test("a restriction covers its entry, and outlives relabelling", () => {
  const page = label(withRestrictionToggled(label(PAGE, "water", "lx"), 5), "aba", "se");
  assert.deepEqual([isRestricted(page, 5), isRestricted(page, page.text.length)], [true, false]);
  const headless = withChanges(withRestrictionToggled(PAGE, 0), place(PAGE, "aba"));
  assert.equal(isRestricted(headless, 3), true);
});

test("unprinted fields are kept, and pass to the field before when theirs is removed", () => {
  const data = fieldsTask(PAGE.text);
  const imported = {
    ...PAGE,
    spans: PAGE.spans.map((span) => (span.marker === "ps" ? { ...span, added: ["\\nt old"] } : span)),
  };
  const opened = decode(data, encode(data, imported));
  assert.deepEqual(opened, imported);
  assert.deepEqual(unlabelled(opened, place(PAGE, "n.")).spans[0]?.added, ["\\nt old"]);
});

test("offsets are saved as code points, and the text only where it was fixed", () => {
  const page = fields("𒀭𒂗 a", "ge:a");
  assert.deepEqual(
    encode(fieldsTask("𒀭𒂗 a"), page).map((item) => item.value.globalOffsets),
    [{ start: 3, end: 4 }],
  );
  assert.deepEqual(encode(fieldsTask("𒀭 a"), page)[1]?.value.text, ["𒀭𒂗 a"]);
});
