// The form's wording: its sections, and the controls of a rule in each. What is valid is the backend's to say.

import { t } from "../i18n";
import type { Row, SectionName } from "./file";
import type { Opened } from "./replies";

type Options = Readonly<Record<string, string>>;

export type Control = { readonly key: string; readonly label: string } & (
  | { readonly kind: "text" | "prose" | "fieldOrCode"; readonly example?: string }
  /** The first option is what the file means if it leaves the key out. */
  | { readonly kind: "choice"; readonly options: Options }
  /** Text, or one of some options that stand for text. */
  | { readonly kind: "choiceOrText"; readonly options: Options }
  /** `none` says what choosing nothing means. */
  | { readonly kind: "field" | "fields" | "looks" | "wordLooks"; readonly none: string }
);

export interface Section {
  readonly name: SectionName;
  readonly title: string;
  readonly hint: string;
  readonly controls: readonly Control[];
  /** Each button that adds a row: its text, and what the row starts with. */
  readonly additions: readonly (readonly [string, Row])[];
  /** Its rules can be proposed, and switched off. */
  readonly switchable?: boolean;
  readonly onlyLlm?: boolean;
  /** A button that adds a row for each value that the sample has in a field. */
  readonly fromSample?: { readonly text: string; readonly marker: string };
}

export interface Part {
  readonly title: string;
  readonly sections: readonly Section[];
}

export function parts(book: Opened): Part[] {
  return [
    { title: t("Finding entries and fields"), sections: findingSections() },
    { title: t("From print to the lexicon"), sections: exportSections(book) },
    { title: t("Describing the book"), sections: describingSections() },
  ];
}

const text = (key: string, label: string, example = ""): Control => ({ kind: "text", key, label, example });
const field = (key: string, label: string, none = t("Choose…")): Control => ({ kind: "field", key, label, none });
const inFields = (none = t("every field")): Control => ({ kind: "fields", key: "markers", label: t("In"), none });

function findingSections(): Section[] {
  const place: Control[] = [
    field("after", t("Only straight after"), t("anything")),
    {
      kind: "choice",
      key: "within",
      label: t("Where"),
      options: {
        "": t("anywhere"),
        head: t("before the meaning"),
        body: t("from the meaning on"),
        subentry: t("in a subentry"),
      },
    },
  ];
  const starts = {
    entry: t("an entry"),
    root: t("a root, whose derivatives follow"),
    derivative: t("a derivative of the root before it"),
    subentry: t("a subentry"),
    nothing: t("nothing"),
  };
  return [
    {
      name: "entries",
      title: t("What starts an entry"),
      hint: t("Give the sign before the headword, its look, or both. A derivative is an entry linked to its root."),
      controls: [
        text("sign", t("Sign")),
        { kind: "looks", key: "look", label: t("Look of the first word"), none: t("any look") },
        { kind: "choice", key: "starts", label: t("Starts"), options: starts },
      ],
      additions: [[t("Add a start"), {}]],
      switchable: true,
    },
    {
      name: "looks",
      title: t("A look means a field"),
      hint: t("For example, italic is the meaning, or round brackets hold the part of speech."),
      controls: [
        { kind: "wordLooks", key: "look", label: t("Look"), none: t("Choose…") },
        field("marker", t("Is the field")),
        ...place,
      ],
      additions: [[t("Add a look"), { look: [], marker: "" }]],
      switchable: true,
    },
    {
      name: "captions",
      title: t("Captions"),
      hint: t("A word or sign such as “see” or “e.g.” is not exported. It may announce the field after it."),
      controls: [text("caption", t("Caption")), field("marker", t("Announces"), t("no field")), ...place],
      additions: [[t("Add a caption"), { caption: "" }]],
      switchable: true,
    },
    {
      name: "relabel",
      title: t("One field in place of another"),
      hint: t("For a field that the drafts always get wrong in the same way."),
      controls: [field("marker", t("Drafted as")), field("becomes", t("Becomes")), text("text", t("Only if it reads"))],
      additions: [[t("Add a change"), { marker: "", becomes: "" }]],
      switchable: true,
    },
  ];
}

function exportSections({ modernTag }: Opened): Section[] {
  const styles = { smallcaps: t("small capitals"), underline: t("underlined") };
  return [
    {
      name: "case",
      title: t("Letter case"),
      hint: t("For headwords that are printed in capitals. Type exceptions, such as names, as they should be written."),
      controls: [
        inFields(t("Choose…")),
        {
          kind: "choice",
          key: "becomes",
          label: t("Write"),
          options: { lower: t("in lower case"), capitalised: t("with a first capital") },
        },
        text("exceptions", t("Exceptions, with commas between"), "Paris, Manito"),
      ],
      additions: [[t("Add a letter case"), { markers: ["lx"] }]],
      switchable: true,
    },
    {
      name: "repeats",
      title: t("Words for “the same again”"),
      hint: t("A word such as “idem” or “ditto” takes the meaning before it."),
      controls: [text("printed", t("Word")), inFields()],
      additions: [[t("Add a word"), { printed: "" }]],
      switchable: true,
    },
    {
      name: "values",
      title: t("Signs to spell out"),
      hint: t("For a ~ or a first letter that stands for the headword, and for any other text to replace."),
      controls: [
        {
          kind: "choiceOrText",
          key: "printed",
          label: t("Printed"),
          options: { "{initial}.": t("the headword's first letter and a full stop") },
        },
        { kind: "choiceOrText", key: "means", label: t("Stands for"), options: { "{headword}": t("the headword") } },
        inFields(),
      ],
      additions: [
        [t("Add ~"), { printed: "~", means: "{headword}" }],
        [t("Add an abbreviated headword"), { printed: "{initial}.", means: "{headword}" }],
        [t("Add other text"), { printed: "", means: "" }],
      ],
      switchable: true,
    },
    {
      name: "spellings",
      title: t("A second spelling"),
      hint: t(
        "Headwords, examples and other fields in their language are exported as printed, and also in this spelling, with the language tag {tag}. The longest row that fits is used.",
        { tag: modernTag },
      ),
      controls: [text("key", t("Printed letters")), text("value", t("Written today"))],
      additions: [[t("Add letters"), {}]],
    },
    {
      name: "parts_of_speech",
      title: t("Parts of speech"),
      hint: t("The names that the lexicon, and so FLEx, should have for the book's labels."),
      controls: [text("key", t("Printed")), text("value", t("Name"))],
      additions: [[t("Add a part of speech"), {}]],
      fromSample: { text: t("Add those of the sample page"), marker: "ps" },
    },
    {
      name: "styles",
      title: t("Small capitals and underlining"),
      hint: t("Keep them in the lexicon if the book gives them a meaning."),
      controls: [{ kind: "choice", key: "style", label: t("Keep"), options: styles }, inFields()],
      additions: [[t("Add a style"), { style: "smallcaps" }]],
      switchable: true,
    },
  ];
}

function describingSections(): Section[] {
  return [
    {
      name: "markers",
      title: t("The book's fields"),
      hint: t("Drafts keep to these fields where they can, and annotators are offered them first."),
      controls: [
        { kind: "fieldOrCode", key: "marker", label: t("Field") },
        { kind: "prose", key: "description", label: t("What it holds (a hint for annotators and an LLM)") },
      ],
      additions: [[t("Add a field"), { marker: "" }]],
    },
    {
      name: "abbreviations",
      title: t("Abbreviations"),
      hint: t("Their full stops are always kept."),
      controls: [
        text("key", t("Printed")),
        { kind: "prose", key: "value", label: t("Meaning (only an LLM reads this)") },
      ],
      additions: [[t("Add an abbreviation"), {}]],
    },
    {
      name: "rules",
      title: t("Advice in sentences"),
      hint: t("Anything else that helps to tell the fields apart. It does not change the sample."),
      controls: [{ kind: "prose", key: "value", label: t("Sentence") }],
      additions: [[t("Add a sentence"), {}]],
      onlyLlm: true,
    },
  ];
}
