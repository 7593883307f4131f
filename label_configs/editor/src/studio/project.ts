// What is the same on every page of a project: its labels, its palette, and the annotator's language.

import { setCatalogue } from "../i18n";
import type { Kind } from "../model/codec";
import { ENTRY, RESTRICTED, STYLES } from "../model/content";
import { preferences } from "../shell/dom";
import { backendRoutes } from "./api";

export interface Label {
  readonly marker: string;
  readonly name: string;
  readonly hint: string;
  readonly colour: string;
  readonly key: string;
}

export interface Project {
  readonly id: number;
  readonly user: number;
  readonly rightToLeft: boolean;
  readonly palette: readonly string[];
  /** The bits of the styles that the book keeps besides bold and italic. */
  readonly rareStyles: readonly number[];
  /** Every label. */
  readonly labels: readonly Label[];
  /** The markers that the book uses, the commonest first. */
  readonly used: readonly string[];
  /** The less common ones that its parse rules list. */
  readonly listed: readonly string[];
  readonly language: string;
  /** Each language's own name, by its code. */
  readonly languages: Record<string, string>;
  /** The lines that the instructions have for this dictionary. This and the next two need a backend's answer. */
  readonly guidelines?: readonly string[];
  readonly dictionary?: string;
  readonly kind?: Kind;
}

/** The backend's part. */
interface Wording
  extends Pick<Project, "used" | "listed" | "language" | "languages" | "guidelines" | "dictionary" | "kind"> {
  messages: Record<string, string>;
  names: Record<string, string>;
  /** Newer than the screen's own, which is loaded once for a whole run of pages. */
  palette?: string[];
}

const ENGLISH: Wording = { used: [], listed: [], language: "en", languages: {}, messages: {}, names: {} };
/** How long a page waits for a busy backend: briefly if an earlier answer is at hand. */
const WAIT_MS = { withEarlier: 300, first: 4000 };

/** `config` is the plain screen's XML. It is enough while no backend answers. */
export async function loadProject(
  id: number,
  user: number,
  config: string,
  { patiently = false } = {},
): Promise<Project> {
  const { messages, names, ...wording } = await loadWording(id, user, patiently);
  setCatalogue(wording.language, messages);
  const screen = new DOMParser().parseFromString(config, "text/xml");
  const all = (tag: string) =>
    [...screen.querySelectorAll(tag)].map((element) => (name: string) => element.getAttribute(name) ?? "");
  const classes = screen.documentElement.getAttribute("className")?.split(" ") ?? [];
  const labels = all("Label").map((get) => {
    const shown = new DOMParser().parseFromString(get("html"), "text/html").body.firstChild?.textContent?.trim();
    const marker = get("value");
    return {
      marker,
      name: names[marker] ?? (shown || marker),
      hint: get("hint"),
      colour: get("background"),
      key: get("hotkey"),
    };
  });
  return {
    id,
    user,
    ...wording,
    rightToLeft: classes.includes("hw-rtl"),
    rareStyles: STYLES.flatMap(([bit, name]) => (classes.includes(`hw-keeps-${name}`) ? bit : [])),
    palette: wording.palette ?? all("Shortcut[alias]").map((get) => get("value")),
    labels: labels.filter(({ marker }) => marker !== ENTRY && marker !== RESTRICTED),
  };
}

/** The overlay passes this cookie on to the backend as the request's language. */
export function chooseLanguage(user: number, language: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `headword_language_${user}=${language}; path=/; max-age=${400 * 86400}; samesite=lax`;
}

async function loadWording(id: number, user: number, patiently: boolean): Promise<Wording> {
  const name = `wording/${user}/${id}`;
  const kept = preferences.get(name);
  const earlier: Wording = kept ? JSON.parse(kept) : ENGLISH;
  const fresh = backendRoutes(id)<Wording>("wording").then(
    (wording) => {
      preferences.set(name, JSON.stringify(wording));
      return wording;
    },
    () => earlier,
  );
  const wait = kept && !patiently ? WAIT_MS.withEarlier : WAIT_MS.first;
  return Promise.race([fresh, new Promise<Wording>((resolve) => setTimeout(resolve, wait, earlier))]);
}
