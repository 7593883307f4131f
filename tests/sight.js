// What a person sees in the editor, read from the page's elements. It shares no code with the editor.
// CodeMirror draws only the lines near the window, so its own interface says where a place in the text is.
window.sight = (() => {
  const one = (selector) => document.querySelector(selector);
  const rectOf = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return { left, top, right, bottom };
  };
  const frame = () => new Promise(requestAnimationFrame);
  const view = () => one(".cm-content").cmTile.root.view;
  const lines = () => [...document.querySelectorAll(".cm-line")];
  const units = (offset) => [...view().state.doc.toString()].slice(0, offset).join("").length;

  function textNodes(root) {
    const [walker, nodes] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return nodes;
  }

  function look(node) {
    const style = getComputedStyle(node.parentElement);
    const tags = [
      Number(style.fontWeight) >= 600 && "b",
      style.fontStyle === "italic" && "i",
      style.fontVariantCaps === "small-caps" && "smallcaps",
      node.parentElement.closest(".hw-underline") && "underline",
    ];
    return { text: node.data, tags: tags.filter(Boolean), marker: node.parentElement.closest(".hw-field")?.dataset.marker };
  }

  return {
    settled: () => frame().then(frame),

    // Each drawn line as its runs of text, with their styles and labels.
    runs: () => lines().map((line) => textNodes(line).map(look)),

    text: () => view().state.doc.toString(),

    // In code points, like every offset here.
    selection() {
      const { doc, selection } = view().state;
      return [selection.main.from, selection.main.to].map((at) => [...doc.sliceString(0, at)].length);
    },

    // Scrolls a place into view if it is hidden, and says whether it was.
    async reveal(offset) {
      const [at, pane] = [units(offset), rectOf(view().scrollDOM)];
      const place = view().coordsAtPos(at);
      if (place && place.top > pane.top + 4 && place.bottom < pane.bottom - 4) return false;
      view().dispatch({ effects: view().constructor.scrollIntoView(at, { y: "start", yMargin: 10 }) });
      await this.settled();
      return true;
    },

    // The point at the start of the letter after an offset, or at the end of the letter before it.
    point(offset, after) {
      const { left, top, bottom } = view().coordsAtPos(units(offset), after ? 1 : -1);
      return [left, (top + bottom) / 2];
    },

    // The line of the text with this index, the scan, and the pane through which the scan is seen.
    scan(index) {
      const { top, bottom } = view().coordsAtPos(view().state.doc.line(index + 1).from, 1);
      return { line: { top, bottom }, picture: rectOf(one(".hw-sheet img")), pane: rectOf(one(".hw-pane")) };
    },
  };
})();
