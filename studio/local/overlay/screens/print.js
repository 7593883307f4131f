// Finds the printed lines of a scan, for each way in which it might be cut into columns.

const PIXELS = 1.4e6;
const EDGE = 36; // the least jump in brightness, of 255, that counts as ink
const MOST_GUTTERS = 5;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

/**
 * `layouts` are lists of columns from left to right, and a column is a list of lines from the top.
 * A line has `left`, `right`, `y` at its middle, `slope`, and the `length` of its words.
 * These and `pitch`, the distance between lines, are shares of the image's width.
 */
export function findPrint(image) {
  const scale = Math.sqrt(PIXELS / (image.width * image.height));
  const width = Math.ceil(image.width * scale), height = Math.ceil(image.height * scale);
  const ink = findInk(image, width, height);
  const lean = slopeOf(ink.map(({ x, y }) => ({ x: y, y: x })));
  for (const point of ink) point.upright = point.x - lean * point.y;
  const pitch = pitchOf(ink, width, height), strips = new Map();
  const strip = (from, to) => {
    const key = `${from} ${to}`, within = ({ upright }) => from <= upright && upright < to;
    if (!strips.has(key)) strips.set(key, linesOf(ink.filter(within), pitch, width));
    return strips.get(key);
  };
  const choices = findGutters(ink, pitch).reduce((all, cut) => all.flatMap((cuts) => [cuts, [...cuts, cut]]), [[]]);
  const layouts = choices.map((cuts) => [-Infinity, ...cuts].map((from, at) => strip(from, cuts[at] ?? Infinity)));
  return { pitch: pitch / width, layouts };
}

// Where brightness jumps sideways: at print, but not on paper, a dark surround or a rule across the page.
function findInk(image, width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  const pixels = context.getImageData(0, 0, width, height).data, ink = [];
  const grey = (at) => (pixels[4 * at] + pixels[4 * at + 1] + pixels[4 * at + 2]) / 3;
  for (let x = 1; x < width - 1; x += 2) {
    for (let y = 0, run = 0; y < height; y++) {
      const at = y * width + x, middle = grey(at);
      if (Math.abs(grey(at - 1) - middle) > EDGE || Math.abs(grey(at + 1) - middle) > EDGE) {
        ink.push({ x, y });
        run++;
      } else {
        if (run > height / 40) ink.length -= run; // a rule down the page
        run = 0;
      }
    }
  }
  return ink;
}

// How many points lie at each whole `place`, counted from `start`.
function profileOf(points, place) {
  const places = new Int32Array(points.length);
  let start = 0, end = 0;
  for (let at = 0; at < places.length; at++) {
    places[at] = Math.round(place(points[at]));
    start = Math.min(start, places[at]);
    end = Math.max(end, places[at]);
  }
  const counts = new Float32Array(end - start + 1);
  for (let at = 0; at < places.length; at++) counts[places[at] - start]++;
  return { start, counts };
}

function smoothed(counts, reach) {
  const half = Math.max(1, Math.round(reach));
  return counts.map((_, at) => sum(counts.subarray(Math.max(at - half, 0), at + half + 1)) / (2 * half + 1));
}

// The slope, up to four degrees, along which the points line up most sharply.
function slopeOf(points) {
  const step = Math.ceil(points.length / 5000), some = points.filter((_, at) => at % step === 0);
  const sharpness = (slope) => sum(profileOf(some, ({ x, y }) => (y - slope * x) / 4).counts.map((n) => n * n));
  const best = (around, apart) => [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5]
    .map((steps) => [around + steps * apart, sharpness(around + steps * apart)])
    .reduce((a, b) => (b[1] > a[1] ? b : a))[0];
  return best(best(0, 0.012), 0.002);
}

// The shift at which narrow slabs of the page first repeat. Narrow, so that skew and columns do not blur it.
function pitchOf(ink, width, height) {
  const slabs = Array.from({ length: 12 }, () => new Float32Array(height));
  for (const { x, y } of ink) slabs[Math.floor((12 * x) / width)][y]++;
  const likeness = new Float32Array(Math.ceil(height / 10));
  for (const slab of slabs) {
    for (let shift = 0; shift < likeness.length; shift++) {
      for (let y = shift; y < height; y++) likeness[shift] += slab[y] * slab[y - shift];
    }
  }
  let lowest = Infinity;
  const rises = likeness.map((value) => value - (lowest = Math.min(lowest, value))), highest = Math.max(...rises);
  const first = rises.findIndex((rise, shift) => rise > 0.5 * highest && rise >= rises[shift + 1]);
  return first > 0 ? first : height / 50;
}

// Places with far less ink than there is on both sides of them.
function findGutters(ink, pitch) {
  const { start, counts } = profileOf(ink, ({ upright }) => upright);
  const fine = smoothed(counts, pitch / 6), broad = smoothed(counts, pitch), reach = Math.round(7 * pitch);
  const faint = Math.max(...broad) / 40;
  const depths = fine.map((here, at) => {
    const sides = [broad.subarray(Math.max(at - reach, 0), at), broad.subarray(at, at + reach)];
    const lower = Math.min(...sides.map((side) => Math.max(0, ...side)));
    // Of places that are all blank, the one furthest from ink is the deepest.
    return lower > faint ? 1 - (here + broad[at] / 50) / lower : 0;
  });
  return peaksOf(depths, 0.6, 5 * pitch).slice(0, MOST_GUTTERS).map((at) => at + start).sort((a, b) => a - b);
}

// The highest first, and none within `apart` of a higher one.
function peaksOf(values, least, apart) {
  const isTop = (at) => values[at] > least && !(values[at - 1] > values[at]) && !(values[at + 1] > values[at]);
  const peaks = [];
  for (const at of [...values.keys()].filter(isTop).sort((a, b) => values[b] - values[a])) {
    if (peaks.every((peak) => Math.abs(peak - at) >= apart)) peaks.push(at);
  }
  return peaks;
}

function linesOf(points, pitch, width) {
  const slope = slopeOf(points), level = ({ x, y }) => y - slope * x;
  const { start, counts } = profileOf(points, level);
  const rows = Array.from(counts, () => []), half = Math.round(pitch / 4);
  for (const point of points) rows[Math.round(level(point)) - start].push(point.x);
  const middles = peaksOf(smoothed(smoothed(counts, pitch / 6), pitch / 8), pitch / 20, 0.66 * pitch);
  return middles.sort((a, b) => a - b).flatMap((row) => {
    const words = wordsOf(rows.slice(Math.max(row - half, 0), row + half + 1).flat(), pitch);
    if (!words.length) return [];
    const left = words[0].left, right = words.at(-1).right, y = start + row + (slope * (left + right)) / 2;
    const length = sum(words.map((word) => word.right - word.left));
    return { left: left / width, right: right / width, y: y / width, length: length / width, slope };
  });
}

// Stretches of ink without a wide gap. Specks are left out.
function wordsOf(places, pitch) {
  const words = [];
  for (const x of new Int16Array(places).sort()) {
    if (!words.length || x - words.at(-1).right > 0.7 * pitch) words.push({ left: x, ink: 0 });
    words.at(-1).right = x;
    words.at(-1).ink++;
  }
  return words.filter(({ left, right, ink }) => right - left > pitch / 4 && ink > pitch / 2);
}
