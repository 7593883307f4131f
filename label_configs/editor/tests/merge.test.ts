import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf } from "../src/model/content";
import { merge } from "../src/model/merge";
import { withRestrictionToggled } from "../src/model/spans";
import { isSameWork } from "../src/saving/fingerprint";
import { onWords } from "../src/saving/submitting";
import { boxes, chance, fields, labels, PIECES, place, transcript } from "./pages";

test("both people's corrections are kept, within one line too", () => {
  const base = transcript(["aba n. watr\nbolo net"]);
  const merged = merge(
    base,
    transcript(["<b>aba</b> n. watr\nbolo net"], "12"),
    transcript(["aba n. water", "bolo net"]),
  );
  assert.deepEqual([boxes(merged.work), merged.conflicts], [["12", "<b>aba</b> n. water", "bolo net", ""], []]);
});

test("where they disagree mine stands, and theirs is offered", () => {
  const { work, conflicts } = merge(transcript(["a ñaka b"]), transcript(["a ŋaka b"]), transcript(["aaa naka b"]));
  assert.deepEqual(
    conflicts.map((one) => [textOf(work, one), one.theirs]),
    [["ŋaka", "naka"]],
  );
  assert.equal(boxes(work)[1], "aaa ŋaka b");
});

test("a better draft changes nothing before the place that she has reached", () => {
  const mine = transcript(["ña\nxx\nño"]);
  const { work } = merge(transcript(["ña\nx\nño"]), mine, transcript(["ŋa\nx\nŋo"]), place(mine, "ño").from);
  assert.equal(boxes(work)[1], "ña\nxx\nŋo");
});

test("labels are merged onto a text that has changed", () => {
  const base = fields("aba n. water", "lx:aba", "ge:water");
  const mine = fields("aba n. water", "lx:aba", "ps:n.", "de:water");
  const { work } = merge(base, mine, fields("new\nabāā n. water", "nt:new", "lx:abāā", "ge:water"));
  assert.deepEqual(labels(work), ["nt:new", "lx:abāā", "ps:n.", "de:water"]);
});

test("their joining of two fields is refused whole if I changed one of them", () => {
  const { work, conflicts } = merge(
    fields("a b", "ge:a", "de:b"),
    fields("a b", "ge:a", "nt:b"),
    fields("a b", "ge:a b"),
  );
  assert.deepEqual([labels(work), conflicts.length], [["ge:a", "nt:b"], 1]);
});

test("a side that changed nothing gives way wholly, and equal changes are made once", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const { below, pick } = chance(seed);
    const text = () => Array.from({ length: below(14) }, () => pick([...PIECES, "<b>", "</b>"])).join("");
    const [base, other] = [transcript([text(), text()], text()), transcript([text(), text()], "", text())];
    for (const [mine, theirs] of [
      [base, other],
      [other, base],
      [other, other],
    ] as const) {
      const { work, conflicts } = merge(base, mine, theirs);
      assert.ok(isSameWork(work, other) && !conflicts.length, `seed ${seed}`);
    }
  }
});

test("a disagreement lies on words, even where she added only an ending or deleted the text", () => {
  for (const mine of ["aba idem mine\nnext", "aba \nnext"]) {
    const theirs = mine.includes("mine") ? "aba idem theirs\nnext" : "aba other\nnext";
    const { work, conflicts } = merge(transcript(["aba idem\nnext"]), transcript([mine]), transcript([theirs]));
    const place = onWords(work.text, conflicts[0] ?? assert.fail());
    assert.match(work.text.slice(place.from, place.to), /^\S.*\S$/s);
    assert.equal((work.text.slice(0, place.from) + place.theirs + work.text.slice(place.to)).trim(), theirs);
  }
});

test("their deletion of more than I deleted is a disagreement", () => {
  const { work, conflicts } = merge(transcript(["a x y b"]), transcript(["a y b"]), transcript(["a b"]));
  assert.deepEqual([boxes(work)[1], conflicts.length], ["a y b", 1]);
});

test("no disagreement about a label lifts their restriction, or drops their other labels under it", () => {
  const page = (...more: string[]) => fields("aba n. water", "lx:aba", ...more);
  const theirs = page("ps:n.", "de:water");
  const restricted = { ...theirs, ...withRestrictionToggled(theirs, 0) };
  for (const [label, disagreements] of [
    ["nt:water", 1],
    ["de:water", 0],
  ] as const) {
    const { work, conflicts } = merge(page("ge:water"), page(label), restricted);
    assert.deepEqual(labels(work), ["lx:aba", "restricted:aba n. water", "ps:n.", label]);
    assert.equal(conflicts.length, disagreements);
  }
});

test("a label that I changed and they removed is a disagreement", () => {
  const { work, conflicts } = merge(fields("a b", "ge:b"), fields("a b", "nt:b"), fields("a b"));
  assert.deepEqual([labels(work), conflicts.map((one) => textOf(work, one))], [["nt:b"], ["b"]]);
});
