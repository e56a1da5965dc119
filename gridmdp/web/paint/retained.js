/** A canvas that remembers its marks, and paints only where the next ones differ. */

import { remembered } from "../common.js";
import { freshPen, reachOf } from "./pen.js";

/** The side of a patch of the canvas, in device pixels. */
const PATCH = 32;
const MOST_STYLES = 5000;
/** How many strokes in a row can have gone before the rest count as changed too. */
const LONGEST_GAP = 48;

/**
 * @typedef {{marks: Mark[], cell: number, own?: Fields, reach: number}} Style
 * @typedef {Point & {style: Style}} Stroke One call of a pen.
 */

/** @type {Map<string, Style>} */
const styles = new Map();
/** @type {Map<string, number>} */
const names = new Map();
let named = 0;

/** A short name that marks share only if they are alike, whichever scene brought them. */
const nameOf = remembered((/** @type {Mark[]} */ marks) => {
  const text = JSON.stringify(marks);
  if (names.size > MOST_STYLES) names.clear();
  return names.get(text) ?? names.set(text, named++).get(text);
});

/** One object for all the calls that look alike. @param {Mark[]} marks @param {number} cell @param {Fields} [own] */
function styleOf(marks, cell, own) {
  const key = `${nameOf(marks)} ${cell} ${JSON.stringify(own)}`;
  let style = styles.get(key);
  if (style) return style;
  if (styles.size > MOST_STYLES) styles.clear();
  styles.set(key, (style = { marks, cell, own, reach: reachOf(marks, cell, own) }));
  return style;
}

/** Those that came, went or changed their order, or null if that is most of them. @param {Stroke[]} old @param {Stroke[]} strokes */
function differing(old, strokes) {
  const found = [];
  let next = 0;
  for (const stroke of strokes) {
    const [{ style, x, y }, end] = [stroke, Math.min(next + LONGEST_GAP, old.length)];
    let at = next;
    while (at < end && (old[at].style !== style || old[at].x !== x || old[at].y !== y)) at++;
    if (at === end) found.push(stroke);
    else while (next++ < at) found.push(old[next - 1]);
    if (found.length > strokes.length / 2 + 2) return null;
  }
  return found.concat(old.slice(next));
}

/** The patches of a canvas that these strokes may touch. @param {HTMLCanvasElement} canvas @param {Stroke[]} strokes */
function patchesUnder({ width, height }, strokes) {
  const [across, down] = [Math.ceil(width / PATCH), Math.ceil(height / PATCH)];
  const [taken, scale] = [new Uint8Array(across * down), devicePixelRatio / PATCH];

  /** Whether the test holds for any patch near a stroke. @param {Stroke} stroke @param {(patch: number) => unknown} test */
  function some({ style: { reach }, x, y }, test) {
    const left = Math.max(Math.floor((x - reach) * scale), 0);
    const top = Math.max(Math.floor((y - reach) * scale), 0);
    for (let row = top; row <= (y + reach) * scale && row < down; row++) {
      for (let column = left; column <= (x + reach) * scale && column < across; column++)
        if (test(row * across + column)) return true;
    }
    return false;
  }
  const isTaken = (/** @type {number} */ patch) => taken[patch];
  for (const stroke of strokes) some(stroke, (patch) => void (taken[patch] = 1));

  /** Left, top, width and height of each run of them along a row. @type {[number, number, number, number][]} */
  const runs = [];
  let count = 0;
  for (let first = taken.indexOf(1), end; first >= 0; first = taken.indexOf(1, end)) {
    for (end = first + 1; end % across && taken[end];) end++;
    const [row, column] = [Math.floor(first / across), first % across];
    runs.push([column * PATCH, row * PATCH, (end - first) * PATCH, PATCH]);
    count += end - first;
  }
  const meets = (/** @type {Stroke} */ stroke) => some(stroke, isTaken);
  return { runs, meets, areFew: count <= taken.length / 4 };
}

/** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} spare To work on. Canvases can share it. */
export function retained(canvas, spare) {
  /** @type {Stroke[][]} */
  let [painted, coming] = [[], []];
  let setting = "";
  canvas.addEventListener("contextrestored", forget);
  return { pen, paint, forget };

  /** Nothing is painted yet. @type {Pen} */
  function pen(marks, { x, y }, cell, own) {
    coming.push({ style: styleOf(marks, cell, own), x, y });
  }

  /** For when the same marks would now look different. */
  function forget() {
    setting = "";
  }

  /** Make the canvas show what the pen has drawn since the last time. @param {{width: number, height: number}} view @param {Fields} theme */
  function paint(view, theme) {
    const [old, was] = [painted, setting];
    [painted, coming] = [coming, []];
    setting = `${view.width} ${view.height} ${devicePixelRatio} ${theme.page}`;
    const changes = was === setting && differing(old, painted);
    const stale = changes && patchesUnder(canvas, changes);

    /** @param {HTMLCanvasElement} target @param {Stroke[]} strokes */
    function draw(target, strokes) {
      const own = freshPen(target, view, theme);
      for (const at of strokes) own(at.style.marks, at, at.style.cell, at.style.own);
    }
    if (!stale || !stale.areFew) return draw(canvas, painted);
    if (!stale.runs.length) return;
    // Clipping would change how edges are smoothed, so whole marks are painted aside and copied.
    draw(spare, painted.filter(stale.meets));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.resetTransform();
    context.globalAlpha = 1;
    for (const run of stale.runs) {
      context.clearRect(...run);
      context.drawImage(spare, ...run, ...run);
    }
  }
}
