// Labelling as in a word processor: select words, then choose a label, which replaces what they had.

const TEXT = ".hw-text .lsf-htx-richtext";
const annotation = () => window.Htx.annotationStore.selected;
const labelOf = (region) => region.labeling?.mainValue[0];
const chosen = () => annotation().names.get("field").selectedLabels.length > 0;
let waiting; // the event that ended a selection which has no label yet

function selection() {
  const selected = getSelection(), root = document.querySelector(TEXT);
  const inside = root?.contains(selected.anchorNode) && root.contains(selected.focusNode);
  return inside && !selected.isCollapsed ? selected.getRangeAt(0) : null;
}

addEventListener("mouseup", (event) => {
  if (!event.target.closest?.(".hw-root") || event.target.closest(".hw-bar") || event.ctrlKey || event.metaKey) return;
  waiting = null;
  if (!selection()) return;
  // Label Studio would give the words the selected span's label, or select all the spans among them.
  if (annotation().selectedRegions.length) annotation().unselectAll();
  if (chosen() && event.target.closest(TEXT)) {
    replaceWhatIsCovered();
  } else {
    waiting = event;
    event.stopImmediatePropagation();
    setTimeout(labelSelection);
  }
}, true);

addEventListener("mousedown", (event) => {
  if (event.target.closest?.(".hw-labels .lsf-label")) event.preventDefault(); // it would clear the selection
}, true);
addEventListener("keydown", () => waiting && setTimeout(labelSelection), true);
addEventListener("click", (event) => {
  if (!waiting || !selection()) return;
  if (event.target.closest(TEXT)) event.stopImmediatePropagation();
  else setTimeout(labelSelection);
}, true);

// Label Studio makes a span when the button is released while a label is chosen, and then swallows one click.
function labelSelection() {
  if (!waiting || !selection() || !chosen()) return;
  const { clientX, clientY } = waiting, root = document.querySelector(TEXT);
  for (const type of ["mouseup", "click"]) {
    root.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX, clientY }));
  }
}

// Once Label Studio has added the new span. One Ctrl+Z undoes it all.
function replaceWhatIsCovered() {
  const page = annotation(), before = [...page.regions];
  page.history.freeze("headword");
  setTimeout(() => {
    const added = page.regions.find((region) => !before.includes(region));
    try {
      for (const old of added ? before.filter((region) => competes(region, added)) : []) giveWay(old, added);
    } finally {
      page.history.unfreeze("headword");
    }
  });
}

// An entry mark lies over a field, so the two kinds leave each other alone.
function competes(old, added) {
  return labelOf(old) && (labelOf(old) === "entry") === (labelOf(added) === "entry")
    && old.globalOffsets.start < added.globalOffsets.end && added.globalOffsets.start < old.globalOffsets.end;
}

// A span with the same label has been resized. Any other keeps its words on either side, and its value.
function giveWay(old, added) {
  const page = annotation(), letters = [...document.querySelector(TEXT).textContent];
  const results = old.results.map((result) => result.serialize()).filter(Boolean);
  const { start, end } = old.globalOffsets, cut = added.globalOffsets, resized = labelOf(old) === labelOf(added);
  const sides = [trimmed(letters, start, cut.start), trimmed(letters, cut.end, end)].filter(Boolean);
  const pieces = resized ? [{ start: cut.start, end: cut.end }] : sides;
  for (const region of resized ? [old, added] : [old]) region.deleteRegion();
  if (!pieces.length) return;
  page.appendResults(pieces.flatMap((globalOffsets, index) => results
    .filter((result) => index === 0 || result.from_name === "field")
    .map(({ from_name, to_name, type, value: { labels, text } }) => ({
      id: `piece${index}`, from_name, to_name, type,
      value: { start: "", end: "", startOffset: 0, endOffset: 0, globalOffsets, ...(labels ? { labels } : { text }) },
    }))));
}

// Without the spaces at its ends. Punctuation alone is no field.
function trimmed(letters, start, end) {
  const text = letters.slice(start, Math.max(start, end)).join("");
  if (!/[^\p{P}\s]/u.test(text)) return null;
  return { start: start + text.length - text.trimStart().length, end: end - text.length + text.trimEnd().length };
}

// Label Studio's filter looks only at markers, and a speaker knows the names.
addEventListener("input", ({ target }) => {
  if (!target.closest(".hw-find")) return;
  const wanted = target.value.trim().toLowerCase();
  for (const label of document.querySelectorAll(".hw-labels .lsf-label")) {
    label.toggleAttribute("data-named", wanted !== "" && label.textContent.toLowerCase().includes(wanted));
  }
}, true);
