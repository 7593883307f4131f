// What a person sees on a screen, in pixels of the window. It shares no code with the screens' script.
window.sight = (() => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const edges = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
  const rectOf = (element) => edges(element.getBoundingClientRect());
  const frame = () => new Promise(requestAnimationFrame);
  const fields = () => one(".hw-text .lsf-htx-richtext");

  function range(root, start, end) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), found = new Range();
    for (let at = 0, node; (node = walker.nextNode()); at += node.length) {
      if (at <= start && start < at + node.length) found.setStart(node, start - at);
      if (at < end && end <= at + node.length) found.setEnd(node, end - at);
    }
    return found;
  }

  function lineIn(root, index) {
    const lines = root.textContent.split("\n"), start = lines.slice(0, index).join("").length + index;
    return rectOf(range(root, start, start + (lines[index].length || 1)));
  }

  // Measured on a twin that is set like the box, and laid over it for a moment.
  function lineInBox(box, index) {
    const twin = document.createElement("div"), style = getComputedStyle(box), { left, top, right } = rectOf(box);
    for (const name of ["font", "padding", "border", "direction", "unicodeBidi", "letterSpacing", "overflowWrap"]) {
      twin.style[name] = style[name];
    }
    twin.style.cssText += `position: fixed; white-space: pre-wrap; box-sizing: border-box;
      left: ${left}px; top: ${top}px; width: ${right - left}px`;
    twin.textContent = `${box.value}\n`;
    document.body.append(twin);
    const found = lineIn(twin, index);
    twin.remove();
    return found;
  }

  // The letter that starts at a code point of the fields screen, or ends there.
  function letter(offset, ending) {
    const text = fields().textContent, at = [...text].slice(0, offset).join("").length;
    const { segment, index } = new Intl.Segmenter().segment(text).containing(ending ? at - 1 : at);
    const shown = range(fields(), index, index + segment.length), { left, right, top, bottom } = rectOf(shown);
    const leftwards = /\p{Script=Hebrew}|\p{Script=Arabic}/u.test(segment);
    const y = (top + bottom) / 2;
    return { middle: [(left + right) / 2, y], edge: [leftwards === ending ? left + 1 : right - 1, y] };
  }

  return {
    settled: () => frame().then(frame),

    line: (column, index) => (fields()
      ? lineIn(all(".hw-column")[column], index)
      : lineInBox(all(".hw-columns [data-testid=htx-textbox-input]")[column], index)),

    stretch(start, end) {
      const { edge, middle } = letter(start, false);
      return { from: edge, to: letter(end, true).edge, middle };
    },

    scrollTo: (offset) => one(".lsf-main-content").scrollBy(0, letter(offset, false).middle[1] - 0.7 * innerHeight),

    // The heights that no palette, labels or bar covers.
    text() {
      const { top } = rectOf(one(".lsf-main-content")), bottom = rectOf(one(".lsf-bottombar")).top;
      return { top: Math.max(top, ...all(".hw-bar, [data-shortcut]").map((cover) => rectOf(cover).bottom)), bottom };
    },

    // The whole picture, and the pane through which it is seen. Null until there is one.
    scan() {
      const lens = one(".headword-script");
      const picture = one(lens ? ".hw-following .hw-lens img" : ".hw-image img");
      if (!picture?.naturalWidth || !picture.offsetWidth) return null;
      const pane = rectOf(one(lens ? ".hw-lens" : ".hw-image .konvajs-content") ?? picture);
      const view = rectOf(one(".lsf-main-content"));
      Object.assign(pane, { top: Math.max(pane.top, view.top), bottom: Math.min(pane.bottom, this.text().bottom) });
      return { picture: rectOf(picture), pane, lens: Boolean(lens) };
    },

    look(column, index) {
      return { line: this.line(column, index), text: this.text(), ...this.scan() };
    },
  };
})();
