import assert from "node:assert/strict";
import { test } from "node:test";
import { plain, type Work } from "../src/model/content";
import { merge } from "../src/model/merge";
import { type Row, type Rules, read, rowsByLine, SECTION_NAMES, type SectionName, write } from "../src/rules/file";

const AWKWARD = ['"', "\\", ": ", " #", "{headword}", "\n", "\u2028", "\u00a0", "𒀭", "no", " ", '": "'];

function rulesWith(rows: Partial<Record<SectionName, Row[]>>): Rules {
  const sections = SECTION_NAMES.map((name) => [name, { comments: [`# about ${name}`], rows: rows[name] ?? [] }]);
  return Object.fromEntries(sections);
}

test("whatever is typed is read back, half-written and doubled rows too", () => {
  for (const typed of AWKWARD.flatMap((one) => AWKWARD.map((other) => one + other))) {
    const rules = rulesWith({
      looks: [{ look: [typed], marker: "", use: false }],
      spellings: [
        { key: typed, value: "" },
        { key: typed, value: typed },
        { key: "", value: typed },
      ],
      rules: [{ value: typed }],
    });
    assert.deepEqual(read(write(rules)), rules);
  }
});

test("a row with nothing in it is not written, and lines are counted without it", () => {
  const row = { key: "tch", value: "c" };
  const rules = rulesWith({ spellings: [{}, row], looks: [{ look: [], marker: "", use: true }] });
  assert.equal(write(rules), write(rulesWith({ spellings: [row] })));
  assert.equal(write(rules).split("\n")[rowsByLine(rules).indexOf(row)], '  "tch": "c"');
});

test("any other YAML is left to the backend", () => {
  const own = write(rulesWith({ repeats: [{ printed: "idem" }] }));
  for (const text of ["", "markers:\n  lx: headword", `${own}# last`, `${own}more:`, own.replace('"idem"', "3")])
    assert.equal(read(text), undefined);
});

const asWork = (text: string): Work => ({ ...plain(text), comment: "", noText: false });
const spellings = (...keys: string[]) => write(rulesWith({ spellings: keys.map((key) => ({ key, value: "c" })) }));

test("two people's additions and removals in one table are all kept", () => {
  const [base, mine, theirs] = [spellings("a", "b"), spellings("b", "tch"), spellings("a", "kk")].map(asWork);
  assert.equal(base && mine && theirs && merge(base, mine, theirs).work.text, spellings("tch", "kk"));
});

test("a proposal of the draft that one of two people accepted is there once", () => {
  const repeats = (use: boolean, ...more: Row[]) => write(rulesWith({ repeats: [{ printed: "idem", use }, ...more] }));
  const ditto = { printed: "ditto" };
  const { work } = merge(
    asWork("repeats:\n- {printed: idem, use: no}"),
    asWork(repeats(true)),
    asWork(repeats(false, ditto)),
  );
  assert.equal(work.text, repeats(true, ditto));
});
