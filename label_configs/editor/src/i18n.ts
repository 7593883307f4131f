// The editor's sentences are English here, and translated in dictionary/locale. The backend serves those.

let catalogue: Record<string, string> = {};
let language = "en";

export function setCatalogue(code: string, messages: Record<string, string>): void {
  [language, catalogue] = [code, messages];
}

/** A sentence in the annotator's language. `message` must be a literal, for the extraction to find it. */
export function t(message: string, values: Record<string, string | number> = {}): string {
  return (catalogue[message] ?? message).replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? "";
    // Isolated, so that right-to-left text does not reorder the sentence around it.
    return typeof value === "string" ? `\u2068${value}\u2069` : String(value);
  });
}

export function timeOf(iso: string): string {
  return new Date(iso).toLocaleString(language.replace("_", "-"), { dateStyle: "medium", timeStyle: "short" });
}
