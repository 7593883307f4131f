// What Headword's screens need and a Label Studio config cannot do. They also work without it.

import { button, forgetDoubts, markDoubts, reason } from "./doubts.js";
import "./flags.js";
import "./labelling.js";
import { Lens } from "./lens.js";
import { columns, make } from "./text.js";
import { setDirections } from "./typing.js";

let lens, first, pointerY, due;

document.documentElement.classList.add("headword-script");
document.head.append(make("link", { rel: "stylesheet", href: new URL("screens.css", import.meta.url) }));

// Label Studio swaps tasks without loading a page, and tells nobody.
function attach() {
  const pane = document.querySelector(".lsf-main-content .lsf-main-view .hw-scan");
  const source = pane?.querySelector(".hw-image img")?.src;
  if (!source) return;
  if (lens?.pane !== pane || lens.source !== source) {
    lens?.remove();
    lens = new Lens(pane, source);
    lens.tools.append(button, reason);
  } else if (first === columns()[0]?.element) {
    return;
  }
  forgetDoubts();
  first = columns()[0]?.element;
  // Label Studio leaves the caret in the header.
  const focused = document.activeElement;
  if (focused.matches("[name^='header:']") && !focused.selectionEnd) columns()[0]?.select(0, 0);
  update(true);
}

// At most once a frame, and after Label Studio has answered the same event.
function update(textChanged) {
  if (!lens?.pane.isConnected) return;
  if (due === undefined) {
    requestAnimationFrame(() => {
      const changed = due;
      due = undefined;
      if (!lens.pane.isConnected) return;
      if (changed) { setDirections(); markDoubts(); }
      lens.follow(pointerY);
    });
  }
  due ||= textChanged;
}

const on = (type, listener) => addEventListener(type, listener, true);
setInterval(attach, 100);
on("focusin", () => setTimeout(attach));
for (const type of ["input", "keyup", "click"]) on(type, ({ target }) => lens?.window.contains(target) || update(true));
for (const type of ["selectionchange", "resize"]) on(type, () => update(false));
on("scroll", ({ target }) => target.contains(lens?.pane ?? null) && update(false));
on("mousemove", ({ target, clientY }) => {
  if (!target.closest?.(".hw-text, .hw-columns textarea")) return;
  pointerY = clientY;
  update(false);
});
