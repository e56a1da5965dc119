/** A canvas that remembers its marks, and paints only where the next ones differ. */

import { remembered } from "../common.js";
import { freshPen, reachOf } from "./pen.js";

/** The side of a square of the canvas, in device pixels. */
const SQUARE = 32;
const MOST_STYLES = 5000;
/** How many imprints in a row can have gone before the rest count as changed too. */
const LONGEST_GAP = 48;

/**
 * @typedef {{marks: Mark[], cell: number, own?: Fields, reach: number}} Style
 * @typedef {Point & {style: Style}} Imprint One call of a pen.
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

/** Those that came, went or changed their order, or null if that is most of them. @param {Imprint[]} old @param {Imprint[]} imprints */
function differing(old, imprints) {
  const found = [];
  let next = 0;
  for (const imprint of imprints) {
    const [{ style, x, y }, end] = [imprint, Math.min(next + LONGEST_GAP, old.length)];
    let at = next;
    while (at < end && (old[at].style !== style || old[at].x !== x || old[at].y !== y)) at++;
    if (at === end) found.push(imprint);
    else while (next++ < at) found.push(old[next - 1]);
    if (found.length > imprints.length / 2 + 2) return null;
  }
  return found.concat(old.slice(next));
}

/** The squares of a canvas that these imprints may touch. @param {HTMLCanvasElement} canvas @param {Imprint[]} imprints */
function squaresUnder({ width, height }, imprints) {
  const [across, down] = [Math.ceil(width / SQUARE), Math.ceil(height / SQUARE)];
  const [taken, scale] = [new Uint8Array(across * down), devicePixelRatio / SQUARE];

  /** Whether the test holds for any square near an imprint. @param {Imprint} imprint @param {(square: number) => unknown} test */
  function some({ style: { reach }, x, y }, test) {
    const left = Math.max(Math.floor((x - reach) * scale), 0);
    const top = Math.max(Math.floor((y - reach) * scale), 0);
    for (let row = top; row <= (y + reach) * scale && row < down; row++) {
      for (let column = left; column <= (x + reach) * scale && column < across; column++)
        if (test(row * across + column)) return true;
    }
    return false;
  }
  const isTaken = (/** @type {number} */ square) => taken[square];
  for (const imprint of imprints) some(imprint, (square) => void (taken[square] = 1));

  /** Left, top, width and height of each run of them along a row. @type {[number, number, number, number][]} */
  const runs = [];
  let count = 0;
  for (let first = taken.indexOf(1), end; first >= 0; first = taken.indexOf(1, end)) {
    for (end = first + 1; end % across && taken[end];) end++;
    const [row, column] = [Math.floor(first / across), first % across];
    runs.push([column * SQUARE, row * SQUARE, (end - first) * SQUARE, SQUARE]);
    count += end - first;
  }
  const meets = (/** @type {Imprint} */ imprint) => some(imprint, isTaken);
  return { runs, meets, areFew: count <= taken.length / 4 };
}

/** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} spare To work on. Canvases can share it. */
export function retained(canvas, spare) {
  /** @type {Imprint[][]} */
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
    const stale = changes && squaresUnder(canvas, changes);

    /** @param {HTMLCanvasElement} target @param {Imprint[]} imprints */
    function draw(target, imprints) {
      const own = freshPen(target, view, theme);
      for (const at of imprints) own(at.style.marks, at, at.style.cell, at.style.own);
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
