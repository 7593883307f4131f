// Letters typed while a page is loading, which go to the caret once there is one.

let typed: string | undefined;

export function watchTypeahead(): void {
  typed ??= "";
}

export function takeTypeahead(): string {
  const text = typed ?? "";
  typed = undefined;
  return text;
}

addEventListener(
  "keydown",
  (event) => {
    const inBox = event.target instanceof Element && event.target.matches("input, textarea, select, [contenteditable]");
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (typed === undefined || inBox || command) return;
    if (event.key === "Backspace") typed = [...typed].slice(0, -1).join("");
    // A space alone is someone scrolling or pressing a button.
    else if ([...event.key].length === 1 && (typed || event.key !== " ")) typed += event.key;
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);
