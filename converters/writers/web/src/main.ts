/** The web dictionary: its controls, and a history in which Back returns to the same place. */

import { add, book, byId } from "./data";
import { type View, viewFor } from "./views";
import { language, languageName, languages, rememberedLanguage, say, setLanguage } from "./words";

const MAX_KEPT_VIEWS = 20;

const box = byId<HTMLInputElement>("search");
const picker = byId<HTMLSelectElement>("language");
/** The views that Back and Forward lead to, by the key in their history entry. */
const kept = new Map<number, View>();
let current: View | undefined;

const endWatcher = new IntersectionObserver(
  (seen) => seen.some((one) => one.isIntersecting) && current?.drawMore() && watchEnd(),
  { rootMargin: "800px" },
);

function watchEnd(): void {
  endWatcher.disconnect();
  endWatcher.observe(byId("more"));
}

/** Show the view of the current history entry: as it was left, or else new. */
function show(): void {
  if (!kept.has(history.state)) history.replaceState(Math.random(), "");
  const view = kept.get(history.state) ?? viewFor(location.hash);
  if (view === current) return;
  const cameFromPage = current !== undefined;
  kept.delete(history.state);
  current = view;
  kept.set(history.state, view);
  for (const key of [...kept.keys()].slice(0, -MAX_KEPT_VIEWS)) kept.delete(key);
  if (box.value !== view.query) box.value = view.query;
  const count = byId("count");
  count.textContent = view.count === undefined ? "" : say("count", { shown: view.count, all: book.entries.length });
  if (view.tab === "entry" && cameFromPage) add(count, "a", say("back"), { href: "#", onclick: goBack });
  for (const link of byId("views").querySelectorAll("a")) {
    if (link.hash === `#${view.tab}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  byId("entries").textContent = "";
  byId("entries").append(view.element);
  scrollTo(0, view.scrollTop);
  watchEnd();
}

function goBack(event: Event): void {
  event.preventDefault();
  history.back();
}

function rememberPlace(): void {
  if (current) current.scrollTop = scrollY;
}

/** A search is one step of the history, however many keys it took. */
function searchTyped(): void {
  const address = box.value ? `#q=${encodeURIComponent(box.value)}` : "#words";
  rememberPlace();
  if (current?.query) {
    kept.delete(history.state);
    history.replaceState(null, "", address);
  } else history.pushState(null, "", address);
  show();
}

function drawControls(): void {
  document.documentElement.lang = picker.value = language;
  box.placeholder = say("search");
  for (const [element, key] of [
    [box, "search"],
    [picker, "language"],
    [byId("keys"), "letters"],
  ] as const) {
    element.setAttribute("aria-label", say(key));
  }
  byId("views").textContent = "";
  for (const tab of ["words", ...(book.reversals.length ? ["meanings"] : []), "about"]) {
    add(byId("views"), "a", say(tab), { href: `#${tab}` });
  }
}

function switchLanguage(code: string): void {
  setLanguage(code);
  kept.clear();
  drawControls();
  show();
}

for (const letter of book.keys) {
  add(byId("keys"), "button", /^\p{M}/u.test(letter) ? `◌${letter}` : letter, {
    // The search box keeps the focus, so a phone's keyboard stays up.
    onmousedown: (event) => event.preventDefault(),
    onclick: () => {
      box.setRangeText(letter, box.selectionStart ?? box.value.length, box.selectionEnd ?? box.value.length, "end");
      searchTyped();
    },
  });
}
for (const code of languages) add(picker, "option", languageName(code, code), { value: code });
picker.hidden = languages.length < 2;
picker.addEventListener("change", () => switchLanguage(picker.value));
box.addEventListener("input", searchTyped);
// A link to an entry scrolls nothing, since no element has its id, so the place is still the old view's here.
addEventListener("popstate", () => {
  rememberPlace();
  show();
});
history.scrollRestoration = "manual";
drawControls();
show();
// Chromium can give a file that opens its storage before the first frame an empty one, which keeps nothing.
requestAnimationFrame(() => {
  const code = rememberedLanguage();
  if (code && code !== language) switchLanguage(code);
});
