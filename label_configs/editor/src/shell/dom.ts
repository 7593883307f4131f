// Building elements. Text only ever goes in as text.

export type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: HTMLElement, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export const div = (className: string, ...children: Child[]): HTMLDivElement => h("div", { className }, ...children);

/** A link that loads its page. Label Studio would otherwise try to show that page inside its own. */
export function link(text: string, href: string, more: Partial<HTMLAnchorElement> = {}): HTMLAnchorElement {
  const anchor = h("a", { href, ...more }, text);
  anchor.dataset.external = "true";
  return anchor;
}

/** A click on it leaves the focus, and so the selection, in the text. */
export function button(
  text: string,
  action: () => unknown,
  more: { key?: string; title?: string; name?: string } = {},
) {
  const { key, ...properties } = more;
  const onmousedown = (event: Event) => event.preventDefault();
  const onclick = () => void action();
  return h(
    "button",
    { type: "button", onclick, onmousedown, ...properties },
    text,
    key ? h("kbd", {}, key) : undefined,
  );
}

/** The key that goes with B, I, F, Z and Enter. */
export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** The Latin letter or digit of a key: by its place, where the layout has none. */
export function latinKey(event: KeyboardEvent): string {
  return /^[a-z0-9]$/i.test(event.key)
    ? event.key.toLowerCase()
    : (/^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase() ?? "");
}

/** Choices that this browser remembers. They are only conveniences, so a browser may refuse to keep them. */
export const preferences = {
  get(name: string): string | null {
    try {
      return localStorage.getItem(`headword/${name}`);
    } catch {
      return null;
    }
  },
  set(name: string, value: string): void {
    try {
      localStorage.setItem(`headword/${name}`, value);
    } catch {}
  },
  remove(name: string): void {
    try {
      localStorage.removeItem(`headword/${name}`);
    } catch {}
  },
};

/** Calls `action` once the calls have paused. */
export function debounced(milliseconds: number, action: () => unknown): () => void {
  let timer: ReturnType<typeof setTimeout>;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
