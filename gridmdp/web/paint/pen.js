/** Marks on a canvas, and numbers as text. `render/pen.py` is the figures' twin. */

import { look } from "../setup.js";

export const FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif';
const THINNEST = 0.8;
const LARGEST_STAMP = 33;
const MOST_KEPT = 600;
const LONGEST_MEASURED = 400;
/** In pixels: for smoothing, and for snapping to the screen's own. */
const FRINGE = 3;

/** @type {Map<string, any>} */
const kept = new Map();

/** @template T @param {string} key @param {() => T} make @returns {T} */
function keep(key, make) {
  if (kept.size > MOST_KEPT) kept.clear();
  return kept.get(key) ?? kept.set(key, make()).get(key);
}

/** @param {Mark} mark @param {number} cell */
export const isDrawnAt = ({ least = 0, below = Infinity }, cell) => cell >= least && cell < below;

/** A number's width, at size 1. @param {string} text */
export function ems(text) {
  let width = 0;
  for (const character of text) width += look.type.others[character] ?? look.type.digit;
  return width;
}

/** @param {Mark} mark @param {string} text */
export const textSize = ({ size = 1, fit = Infinity }, text) =>
  Math.min(size, (fit * look.type.digit) / ems(text));

/** @param {Point} at @param {number} width @param {number} height @returns {Box} */
export const boxAbout = ({ x, y }, width, height) => [
  x - width / 2,
  y - height / 2,
  x + width / 2,
  y + height / 2,
];

/** @param {Box} one @param {Box} other */
export function overlap(one, other) {
  const along = (/** @type {number} */ n) =>
    Math.max(Math.min(one[n + 2], other[n + 2]) - Math.max(one[n], other[n]), 0);
  return along(0) * along(1);
}

/** How far a path goes from its origin, or Infinity unless its points are plain to read. @param {string} path @returns {number} */
const radiusOf = (path) =>
  path.length > LONGEST_MEASURED || /[^MLCQZ\d\s,.-]/.test(path)
    ? Infinity
    : keep(
        `radius ${path}`,
        () => Math.SQRT2 * Math.max(0, ...(path.match(/\d*\.?\d+/g) ?? []).map(Number)),
      );

/** In pixels: nothing that a pen draws of these marks is further than this from their spot. @param {Mark[]} marks @param {number} cell @param {Fields} [own] */
export function reachOf(marks, cell, own) {
  let reach = 0;
  for (const plain of marks) {
    const mark = own ? { ...plain, ...own } : plain;
    const { path, text = "", size = 1, x = 0, y = 0, width = 0, thickest = Infinity } = mark;
    if (!isDrawnAt(mark, cell)) continue;
    const span = path === look.glyphs.square ? 1 : size;
    const radius = path ? span * radiusOf(path) : textSize(mark, text) * (1 + 0.6 * text.length);
    const far = (Math.max(Math.abs(x), Math.abs(y)) + radius) * cell;
    reach = Math.max(reach, far + Math.min(width * cell, thickest));
  }
  return (Number.isNaN(reach) ? Infinity : reach) + FRINGE;
}

/** A pen from a way to draw one mark. @param {(mark: Mark, at: Point, cell: number) => void} draw @returns {Pen} */
export const penOf = (draw) => (marks, at, cell, own) => {
  for (const mark of marks) {
    if (isDrawnAt(mark, cell)) draw(own ? { ...mark, ...own } : mark, at, cell);
  }
};

/** A pen on a canvas, which is sized for the screen and cleared. @param {HTMLCanvasElement} canvas @param {{width: number, height: number}} size @param {Fields} theme */
export function freshPen(canvas, { width, height }, theme) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
  context.globalAlpha = 1;
  let font = "";

  return penOf((mark, at, cell) => {
    const [x, y] = [at.x + (mark.x ?? 0) * cell, at.y + (mark.y ?? 0) * cell];
    const colour = (/** @type {string} */ name) => mark[name] ?? theme[name] ?? name;
    const [fill, stroke] = [mark.fill && colour(mark.fill), mark.stroke && colour(mark.stroke)];
    const { path, text, size = 1, turn = 0, opacity = 1, thickest = Infinity } = mark;
    context.globalAlpha = opacity;
    if (text && !path) {
      const height = textSize(mark, text) * cell;
      const wanted = `${mark.weight ?? 600} ${Math.round(2 * height) / 2}px ${FONT}`;
      if (wanted !== font) context.font = font = wanted; // Setting it is slow, even to the same.
      context.fillStyle = fill;
      return context.fillText(text, x, y + 0.33 * height);
    }
    if (path === look.glyphs.square) {
      context.fillStyle = fill;
      return context.fillRect(x - cell / 2, y - cell / 2, cell, cell);
    }
    if (!path) return;
    const span = size * cell;
    const thickness = Math.min(Math.max((mark.width ?? 0) * cell, THINNEST), thickest);
    if (span <= LARGEST_STAMP && mark.glyph) {
      // Thousands of small glyphs are far quicker from a picture of one.
      const half = Math.ceil(0.7 * span) + 1;
      const key = `${mark.glyph} ${span} ${turn} ${fill} ${stroke} ${thickness} ${devicePixelRatio}`;
      const picture = keep(key, () => {
        const stamp = document.createElement("canvas");
        const pen = freshPen(stamp, { width: 2 * half, height: 2 * half }, theme);
        pen([{ path, size, turn, fill, stroke, width: mark.width }], { x: half, y: half }, cell);
        return stamp;
      });
      const snap = (/** @type {number} */ length) =>
        Math.round(length * devicePixelRatio) / devicePixelRatio;
      return context.drawImage(picture, snap(x - half), snap(y - half), 2 * half, 2 * half);
    }
    const [cos, sin, placed] = [span * Math.cos(turn), span * Math.sin(turn), new Path2D()];
    const nudge = thickness === 1 ? 0.5 : 0; // Or a line of one pixel would smear over two.
    const shape = keep(path, () => new Path2D(path));
    placed.addPath(shape, { a: cos, b: sin, c: -sin, d: cos, e: x + nudge, f: y + nudge });
    if (fill) {
      context.fillStyle = fill;
      context.fill(placed);
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: thickness });
      context.setLineDash((mark.dash ?? []).map((/** @type {number} */ length) => length * cell));
      context.stroke(placed);
    }
  });
}

/** @param {string} name @param {Fields} details @returns {Mark[]} */
export const glyph = (name, details) => [{ path: look.glyphs[name], ...details }];

/** The one rule for numbers on a board: `decimals`, cut to `digits` in all unless `fixed`. @param {number} value @param {Fields} style */
export function numberText(value, style) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "?" : value > 0 ? "∞" : "−∞";
  let [size, unit] = [Math.abs(value), ""];
  if (style.percent && (!size || (size < 0.005 && !(style.fixed && style.decimals))))
    return size > (style.least ?? 0) ? "<1%" : "";
  if (style.percent) [size, unit] = [100 * size, "%"];
  const room = Math.max(style.digits - String(Math.floor(size)).length, 0);
  let places = style.fixed ? style.decimals : Math.min(style.decimals, room);
  if (size >= 1e5) {
    places = style.fixed ? 3 : Math.min(style.decimals, 1);
    const power = Math.floor(Math.log10(size / (1 - 0.05 / 10 ** places))); // 9.99 rounds up a power.
    [size, unit] = [Math.max(size / Number(`1e${power}`), 1), `e${power}`];
  }
  const digits = style.trimmed ? String(+size.toFixed(places)) : size.toFixed(places);
  return (!Number(digits) ? "" : value < 0 ? "−" : style.signed ? "+" : "") + digits + unit;
}
