// What Headword's screens need and a Label Studio config cannot do. They also work without it.
(() => {
  document.documentElement.classList.add("headword-script");

  // Label Studio answers Escape in a text box by discarding what was typed there.
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing && event.target.matches(".hw-root textarea, .hw-root input")) {
      event.stopImmediatePropagation();
    }
  }, true);

  // The lens shows the scan enlarged to one column, and keeps the lines being read beside their print.
  const COLUMNS = ".hw-columns [data-testid=htx-textbox-input], .hw-text .hw-column";
  const GRID = 600;
  let lens, picture, edges, following = true;

  // Where the scan's brightness jumps sideways: print does, blank paper and a dark surround do not.
  function findEdges(image) {
    const canvas = Object.assign(document.createElement("canvas"), { width: GRID, height: GRID });
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, GRID, GRID);
    const pixels = context.getImageData(0, 0, GRID, GRID).data, found = [];
    for (let at = 1; at < GRID * GRID; at++) {
      if (at % GRID && Math.abs(pixels[4 * at + 1] - pixels[4 * at - 3]) > 30) {
        found.push([(at % GRID) / GRID, Math.floor(at / GRID) / GRID]);
      }
    }
    return found.length ? found : [[0, 0], [1, 1]];
  }

  const quantile = (sorted, share) => sorted[Math.round(Math.min(Math.max(share, 0), 1) * (sorted.length - 1))];

  function follow(y) {
    const columns = [...document.querySelectorAll(COLUMNS)].filter((column) => column.value !== "");
    if (!lens?.isConnected || !edges || !following) return;
    const boxes = columns.map((column) => column.getBoundingClientRect());
    const index = Math.max(0, boxes.findLastIndex((box) => box.top <= y)), count = Math.max(boxes.length, 1);
    const down = boxes.length ? (y - boxes[index].top) / boxes[index].height : 0;
    const place = document.querySelector(".hw-root.hw-rtl") ? count - 1 - index : index;
    const width = (edges.right - edges.left) / count, left = edges.left + place * width;
    const rows = edges.points.filter(([x]) => x >= left && x <= left + width).map(([, row]) => row);
    const top = quantile(rows, 0.003) ?? 0, bottom = quantile(rows, 0.997) ?? 1;
    picture.style.width = `${100 / (width * 1.16)}%`;
    lens.scrollLeft = (left - width * 0.08) * picture.offsetWidth;
    lens.scrollTop = (top + down * (bottom - top)) * picture.offsetHeight - (y - lens.getBoundingClientRect().top);
  }

  const middle = () => lens.getBoundingClientRect().top + lens.clientHeight / 2;

  function attach(pane) {
    lens = Object.assign(document.createElement("div"), { className: "hw-lens" });
    picture = lens.appendChild(new Image());
    picture.onload = () => {
      const points = findEdges(picture), across = points.map(([x]) => x).sort((a, b) => a - b);
      const left = quantile(across, 0.005), right = quantile(across, 0.995);
      edges = { points, left, right: Math.max(right, left + 0.2) };
      follow(middle());
    };
    const button = Object.assign(document.createElement("button"), { className: "hw-switch", type: "button" });
    const show = () => {
      pane.classList.toggle("hw-following", following);
      button.textContent = following ? "Whole page" : "Follow the text";
      follow(middle());
    };
    button.onclick = () => { following = !following; show(); };
    pane.append(lens, button);
    show();
  }

  // Label Studio swaps tasks without loading a page, and tells nobody.
  setInterval(() => {
    const pane = document.querySelector(".hw-scan.hw-page"), source = pane?.querySelector(".hw-image img")?.src;
    if (!source) return;
    if (lens?.parentNode !== pane) attach(pane);
    if (picture.src !== source) { edges = null; picture.src = source; }
  }, 200);

  addEventListener("scroll", (event) => {
    if (lens?.isConnected && event.target.contains(lens.parentNode)) follow(middle());
  }, true);
  addEventListener("click", (event) => event.target.closest?.(COLUMNS) && follow(event.clientY), true);
})();
