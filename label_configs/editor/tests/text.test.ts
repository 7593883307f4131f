import assert from "node:assert/strict";
import { test } from "node:test";
import { redo, undo } from "@codemirror/commands";
import type { EditorState, StateCommand, TransactionSpec } from "@codemirror/state";
import { decode, encode } from "../src/model/codec";
import { BOLD, type Content, caretAt, ITALIC, type Range, textOf, type Work } from "../src/model/content";
import { withColumnBreakToggled, withLinesMoved } from "../src/model/layout";
import { occurrences } from "../src/model/search";
import { labelled } from "../src/model/spans";
import { isSameWork } from "../src/saving/fingerprint";
import { keepHeadword, selectBody, toggleStyle } from "../src/text/commands";
import { flagging, flags, openFlags } from "../src/text/flags";
import { contentField, createState, expectPaste, rememberCopy, replacement } from "../src/text/state";
import { followed, restyling, suggestionOf, suggestions } from "../src/text/suggestions";
import { boxes, chance, fields, fieldsTask, labels, PIECES, place, TRANSCRIPT, transcript } from "./pages";

class Typist {
  state: EditorState;

  constructor(content: Content, palette: string[] = []) {
    this.state = createState(content, [flags(), suggestions(palette)]);
  }

  get content(): Content {
    return this.state.field(contentField);
  }

  do(...specs: TransactionSpec[]): this {
    const change = this.state.update(...specs);
    const then = keepHeadword(change);
    this.state = then ? change.state.update(then).state : change.state;
    return this;
  }

  run(command: StateCommand): this {
    command({ state: this.state, dispatch: ({ state }) => (this.state = state) });
    return this;
  }

  select(where: string | Range): this {
    const { from, to } = typeof where === "string" ? place(this.content, where) : where;
    return this.do({ selection: { anchor: from, head: to } });
  }

  type(text: string): this {
    for (const letter of text) this.do(this.state.replaceSelection(letter), { userEvent: "input.type" });
    return this;
  }

  erase(): this {
    const { from, to, empty } = this.state.selection.main;
    return this.do({ changes: { from: empty ? from - 1 : from, to }, userEvent: "delete.backward" });
  }
}

const typist = (...columns: string[]) => new Typist(transcript(columns));
const body = ({ content }: Typist) => boxes(content).slice(1, -1).join("|");

test("a style goes on just the selected words, however they were styled", () => {
  assert.equal(body(typist("<b>ab</b>a water rain").select("aba").run(toggleStyle(BOLD))), "<b>aba</b> water rain");
  assert.equal(body(typist("<i>one two one</i>").select("two").run(toggleStyle(ITALIC))), "<i>one</i> two <i>one</i>");
  assert.equal(body(typist("a b\nc d").select(" b\nc ").run(toggleStyle(BOLD))), "a <b>b</b>\n<b>c</b> d");
});

test("with nothing selected, a style goes on the word at the caret or on what is typed next", () => {
  assert.equal(body(typist("aba water").select(caretAt(2)).run(toggleStyle(BOLD))), "<b>aba</b> water");
  assert.equal(body(typist("aba").select(caretAt(4)).run(toggleStyle(ITALIC)).type("n.")), "aba<i>n.</i>");
});

test("typing takes the style of the word that it touches or replaces", () => {
  assert.equal(body(typist("x <b>ba</b> y").select(caretAt(3)).type("a")), "x <b>aba</b> y");
  assert.equal(body(typist("x <b>ba</b> y").select("ba").erase().type("ko")), "x <b>ko</b> y");
});

test("typed tags become styles, other angle brackets stay, and a pasted copy keeps its styles", () => {
  assert.equal(body(typist("").select(caretAt(1)).type("<b>a</b> <u> b")), "<b>a</b> <u> b");
  const copying = typist("<b>a</b> b").select("a b");
  rememberCopy(copying.state);
  copying.select(caretAt(4)).do({ changes: { from: 4, insert: "a b" }, userEvent: "input.paste" });
  assert.equal(body(copying), "<b>a</b> b<b>a</b> b");
});

test("another program's styles go on its plain text, unless the letters differ or none has a style", () => {
  const pasted = (styled: string, insert: string) => {
    expectPaste(transcript([styled]));
    const page = typist("<i>x</i>").do({ changes: { from: 1, to: 2, insert }, userEvent: "input.paste" });
    expectPaste(undefined);
    return body(page);
  };
  assert.equal(pasted("<b>𒀭a  b</b>c <i>d</i>", "𒀭a b\nc d"), "<b>𒀭a b</b>\nc <i>d</i>");
  assert.equal(pasted("<b>a</b> b", "1. a b"), "<i>1. a b</i>");
  assert.equal(pasted("a b", "a b"), "<i>a b</i>");
});

test("no deletion joins the header, the footer or two columns", () => {
  const page = new Typist(transcript(["a", "b"], "head", "foot"));
  for (const word of ["a\n", "b", "foot"]) page.select(caretAt(page.content.text.lastIndexOf(word))).erase();
  assert.deepEqual(boxes(page.content), ["head", "a", "b", "foot"]);
  assert.deepEqual(boxes(page.run(selectBody).type("x").content), ["head", "x", "foot"]);
});

test("a column is split, and a line moved to the header and back, in one step each", () => {
  const page = transcript(["12\n<b>a</b>\nb"]);
  const split = withColumnBreakToggled(page, place(page, "b").from);
  assert.deepEqual(boxes(split), ["", "12\n<b>a</b>", "b", ""]);
  const headed = withLinesMoved(split, place(split, "2"), "header");
  assert.deepEqual(boxes(headed), ["12", "<b>a</b>", "b", ""]);
  assert.deepEqual(boxes(withLinesMoved(headed, caretAt(0), "header")), boxes(split));
  assert.deepEqual(boxes(withLinesMoved(split, place(split, "b"), "footer")), ["", "12\n<b>a</b>", "b"]);
});

test("a flag stays on its word through edits, and is done once the word changes", () => {
  const page = typist("one\nñaka two");
  page.do({
    effects: flagging(page.state, page.content, [{ ...place(page.content, "ñaka"), reason: "", readings: [] }], true),
  });
  const flagged = () => page.state.field(openFlags).map((flag) => textOf(page.content, flag));
  page.select("one").type("ñaka\nmore\n");
  assert.deepEqual(
    [flagged(), page.state.field(openFlags)[0]?.from],
    [["ñaka"], page.content.text.lastIndexOf("ñaka")],
  );
  page.select(place(page.content, "aka two")).type("o");
  assert.deepEqual(flagged(), []);
});

test("a fix offers itself: for a stray letter everywhere, and otherwise for the whole word", () => {
  const offered = (page: Typist) => boxes(followed(page.content, suggestionOf(page.state) ?? assert.fail()))[1];
  assert.equal(offered(typist("ña <b>oño</b> ñ\u0323").select("ñ").type("ŋ")), "ŋa <b>oŋo</b> ñ\u0323");
  assert.equal(offered(typist("rnan, <i>rn</i>an burn").select("rn").erase().type("m")), "man, <i>m</i>an burn");
  assert.equal(suggestionOf(new Typist(transcript(["ña oño"]), ["ñ"]).select("ñ").type("ŋ").state), undefined);
  const { content } = typist("m. a m. am.").select("m.").run(toggleStyle(ITALIC));
  const styled = followed(content, restyling(content, place(content, "m."), ITALIC) ?? assert.fail());
  assert.equal(boxes(styled)[1], "<i>m.</i> a <i>m.</i> am.");
});

test("a sign's fix is offered in like surroundings, and a style for words of one kind", () => {
  const offered = (page: Typist) => boxes(followed(page.content, suggestionOf(page.state) ?? assert.fail()))[1];
  assert.equal(offered(typist("a 'dog' 'cat' it's").select("'").type("‘")), "a ‘dog' ‘cat' it's");
  assert.equal(offered(typist("√ kam a √ kas b").select(" ").erase()), "√kam a √kas b");
  for (const added of ["\ufffd", "!", " word"])
    assert.equal(suggestionOf(typist("a. a. b.").select(caretAt(3)).type(added).state), undefined);
  assert.equal(suggestionOf(typist("a b c d").select(" ").erase().state), undefined);
  const { content } = typist("ÂKWA eau, AMAW. A λόγος").select("ÂKWA").run(toggleStyle(BOLD));
  const styled = followed(content, restyling(content, place(content, "ÂKWA"), BOLD) ?? assert.fail());
  assert.equal(boxes(styled)[1], "<b>ÂKWA</b> eau, <b>AMAW</b>. A λόγος");
});

test("a misread headword stays at the right margin when it is retyped, and a new word stays where it is typed", () => {
  assert.equal(typist("a stone JIN").select("JIN").type("אבן").content.text.trim(), "אבן a stone");
  assert.equal(typist("a stone JIN").select("JIN").erase().type("אבן").content.text.trim(), "אבן a stone");
  assert.equal(typist("a stone ").select(caretAt(9)).type("אבן").content.text.trim(), "a stone אבן");
});

test("a label stays on its words while a letter is fixed, even if the word is erased first", () => {
  const page = new Typist(fields("aba2 water", "lx:aba", "hm:2", "ge:water"));
  page.select(caretAt(3)).type("ŋ").select("water").erase().type("rain").select(caretAt(0)).type("ʔ");
  assert.deepEqual(labels(page.content), ["lx:ʔabaŋ", "hm:2", "ge:rain"]);
});

test("any run of edits is saved exactly, undone wholly and redone wholly", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const { below, pick } = chance(seed);
    const text = "<b>𒀭aba</b> <i>n.</i> water\nשלום कि";
    const [data, start] =
      seed % 2 ? [TRANSCRIPT, transcript([text, text], "1")] : [fieldsTask(text), fields(text, "lx:𒀭aba")];
    const page = new Typist(start);
    for (let step = 0; step < 25; step++) {
      const edges = [...new Intl.Segmenter().segment(`${page.content.text}\n`)].map(({ index }) => index);
      const first = below(edges.length);
      const range = { from: edges[first] ?? 0, to: edges[Math.min(first + below(4), edges.length - 1)] ?? 0 };
      page.select(range);
      pick([
        () => page.type(pick(PIECES) + pick(PIECES)),
        () => range.from < range.to && page.erase(),
        () => page.run(toggleStyle(pick([1, 2, 4, 8]))),
        () =>
          page.do(
            replacement(
              page.state,
              seed % 2 ? withLinesMoved(page.content, range, "footer") : labelled(page.content, range, "ge"),
            ),
          ),
      ])();
      const work: Work = { ...start, ...page.content };
      assert.equal(work.text, page.state.doc.toString(), `seed ${seed}`);
      assert.ok(isSameWork(decode(data, encode(data, work)), work), `seed ${seed}, step ${step}`);
    }
    const end = page.content;
    for (let step = 0; step < 120; step++) page.run(undo);
    assert.ok(
      isSameWork({ ...start, ...page.content }, start) && page.state.doc.toString() === start.text,
      `seed ${seed}`,
    );
    for (let step = 0; step < 120; step++) page.run(redo);
    assert.deepEqual([page.content, page.state.doc.toString()], [end, end.text], `seed ${seed}`);
  }
});

test("a whole word is not found beside a private-use letter or a joiner", () => {
  assert.deepEqual(occurrences("ba\ue001 \ue001ba ba\u200cka ba", "ba", true), [{ from: 14, to: 16 }]);
});
