/** A canvas that remembers its marks, and paints only where the next ones differ. */

import { remembered } from "../common.js";
import { freshPen, reachOf } from "./pen.js";

/** The side of a patch of the canvas, in device pixels. */
const PATCH = 32;
const MOST_NAMES = 2000;

/** One call of a pen. Calls with the same key paint the same pixels. @typedef {{key: string, call: Parameters<Pen>}} Stroke */

/** @type {Map<string, number>} */
const names = new Map();
let named = 0;

/** A short name that marks share only if they are alike, whichever scene brought them. */
const nameOf = remembered((/** @type {Mark[]} */ marks) => {
  const text = JSON.stringify(marks);
  if (names.size > MOST_NAMES) names.clear();
  return names.get(text) ?? names.set(text, named++).get(text);
});

/** Those that came, went or changed their order, or null if that is most of them. @param {Stroke[]} old @param {Stroke[]} strokes */
function differing(old, strokes) {
  /** @type {Map<string, number> | undefined} */
  let positions;
  const found = [];
  let next = 0;
  for (const stroke of strokes) {
    let at = next;
    if (old[at]?.key !== stroke.key)
      at = (positions ??= new Map(old.map(({ key }, n) => [key, n]))).get(stroke.key) ?? -1;
    if (at < next) found.push(stroke);
    else while (next++ < at) found.push(old[next - 1]);
    if (found.length > strokes.length / 2 + 2) return null;
  }
  return found.concat(old.slice(next));
}

/** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} spare To work on. Canvases can share it. */
export function retained(canvas, spare) {
  /** @type {Stroke[][]} */
  let [painted, coming] = [[], []];
  let setting = "";
  canvas.addEventListener("contextrestored", forget);
  return { pen, paint, forget };

  /** Nothing is painted yet. @type {Pen} */
  function pen(marks, at, cell, own) {
    const key = `${nameOf(marks)} ${at.x} ${at.y} ${cell} ${own ? JSON.stringify(own) : ""}`;
    coming.push({ key, call: [marks, at, cell, own] });
  }

  /** For when the same marks would now look different. */
  function forget() {
    setting = "";
  }

  /** Make the canvas show what the pen has drawn since the last time. @param {{width: number, height: number}} view @param {Fields} theme */
  function paint(view, theme) {
    const [old, strokes, was] = [painted, coming, setting];
    [painted, coming] = [strokes, []];
    setting = `${view.width} ${view.height} ${devicePixelRatio} ${theme.page}`;
    const changes = was === setting ? differing(old, strokes) : null;
    if (changes?.length === 0) return;
    const across = Math.ceil(canvas.width / PATCH);
    const stale = new Uint8Array(across * Math.ceil(canvas.height / PATCH));
    for (const stroke of changes ?? []) somePatch(stroke, (patch) => void (stale[patch] = 1));
    const isWhole = !changes || stale.reduce((count, one) => count + one) > stale.length / 4;

    // Clipping would change how edges are smoothed, so whole marks are painted aside and copied.
    const draw = freshPen(isWhole ? canvas : spare, view, theme);
    for (const stroke of strokes)
      if (isWhole || somePatch(stroke, (patch) => stale[patch])) draw(...stroke.call);
    if (!isWhole) copy(stale, across);
  }

  /** Whether the test holds for any patch that a stroke may touch. @param {Stroke} stroke @param {(patch: number) => unknown} test */
  function somePatch({ call: [marks, { x, y }, cell, own] }, test) {
    const [reach, scale] = [reachOf(marks, cell, own), devicePixelRatio / PATCH];
    const [across, down] = [Math.ceil(canvas.width / PATCH), Math.ceil(canvas.height / PATCH)];
    const [left, top] = [x, y].map((middle) => Math.max(Math.floor((middle - reach) * scale), 0));
    const [right, bottom] = [(x + reach) * scale, (y + reach) * scale];
    for (let row = top; row <= bottom && row < down; row++) {
      for (let column = left; column <= right && column < across; column++)
        if (test(row * across + column)) return true;
    }
    return false;
  }

  /** From the spare canvas, a run of patches at a time. @param {Uint8Array} stale @param {number} across */
  function copy(stale, across) {
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.resetTransform();
    context.globalAlpha = 1;
    for (let first = stale.indexOf(1), end; first >= 0; first = stale.indexOf(1, end)) {
      for (end = first + 1; end % across && stale[end];) end++;
      /** @type {Box} */
      const run = [first % across, Math.floor(first / across), end - first, 1];
      const pixels = /** @type {Box} */ (run.map((patches) => patches * PATCH));
      context.clearRect(...pixels);
      context.drawImage(spare, ...pixels, ...pixels);
    }
  }
}
