/** Draws the figures of `render/charts.py`, with a legend and the numbers under the pointer. */

import { clamp } from "../common.js";
import { box, element, fill, span, svg } from "../dom.js";
import { axisOf } from "./axis.js";
import { readingAt, readoutOf } from "./readout.js";
import { TRACES, rectangle, sampleOf, stroked, withPoints } from "./traces.js";

const TYPE = 12;

/** The width of the widest of some labels, in the type of an element. @param {HTMLElement} plot */
function measurer(plot) {
  const context = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));
  return (/** @type {string[]} */ labels) => {
    context.font = `${TYPE}px ${getComputedStyle(plot).fontFamily}`;
    return Math.max(0, ...labels.map((label) => context.measureText(label).width));
  };
}
/** @typedef {ReturnType<typeof measurer>} Widest */

/** @param {Fields[]} traces @param {Fields} layout @param {number} width @param {number} height @param {number} zoom @param {Widest} widest */
function axesOf(traces, layout, width, height, zoom, widest) {
  const edges = (/** @type {number[]} */ middles, size = 0) =>
    size ? middles.flatMap((at) => [at - size / 2, at + size / 2]) : middles;
  const ruled = (/** @type {string} */ axis) =>
    (layout.shapes ?? []).flatMap((/** @type {Fields} */ one) =>
      one[`${axis}ref`] === axis ? one[`${axis}0`] : [],
    );
  const isMatrix = traces.some(({ z }) => z);
  const xs = traces
    .flatMap((trace) => edges(trace.x, trace.width * (trace.bins ? 5 : 1)))
    .concat(ruled("x"));
  const ys = traces
    .flatMap(({ y, z, base = [] }) => (z ? edges(y, 1) : y.concat(base)))
    .concat(ruled("y"));
  const x = axisOf(layout.xaxis, xs, Math.max(width / zoom / 52, 3));
  const y = axisOf(layout.yaxis, ys, Math.max(height / zoom / 26, 3), isMatrix ? 0 : 0.04);
  const [xLongest, yLongest] = [x, y].map(({ ticks }) => widest(ticks.map(([, label]) => label)));
  const left = Math.max(yLongest + 10, 30) * zoom;
  const isTurned = x.ticks.length * (xLongest + 3) * zoom > width - left;
  const below = (isTurned ? xLongest : TYPE) + 22;
  const beside = isTurned ? 0 : xLongest / 2; // For half of the last label.
  /** @type {Box} */
  const room = [
    left,
    (layout.annotations ? 20 : 6) * zoom,
    width - clamp(beside, 8, 24) * zoom,
    height - below * zoom,
  ];
  return { x, y, room, isTurned, isMatrix };
}

/** Shapes and annotations, which are placed by an axis or else by their share of the plot. @param {Fields} layout @param {Scales} scales @param {Box} room @param {Widest} widest */
function rulesOf(
  { shapes = [], annotations = [] },
  { across, up, zoom },
  [left, top, right, bottom],
  widest,
) {
  /** @type {(part: Fields, end?: string) => Point} */
  const spot = ({ xref, yref, ...at }, end = "") => ({
    x: xref === "paper" ? left + at[`x${end}`] * (right - left) : across(at[`x${end}`]),
    y: yref === "paper" ? bottom + at[`y${end}`] * (top - bottom) : up(at[`y${end}`]),
  });
  const lines = shapes.map((/** @type {Fields} */ shape) => {
    const [from, to] = [spot(shape, "0"), spot(shape, "1")];
    const style = stroked(shape.line, zoom);
    if (shape.type === "rect") return rectangle(from.x, from.y, to.x, to.y, style);
    return svg("path", { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, ...style });
  });
  const notes = annotations.map((/** @type {Fields} */ note) => {
    const [{ x, y }, half] = [spot(note), (widest([note.text]) * zoom) / 2];
    const at = { x: clamp(x, left + half, right - half), y: y - 9 * zoom };
    return svg("text", at, note.text);
  });
  return [...lines, ...notes];
}

/** The levels, and the labels of both axes. @param {ReturnType<typeof axesOf>} axes @param {Scales} scales @param {string} title @param {number} height */
function labelsOf({ x, y, room, isTurned, isMatrix }, { across, up, zoom }, title, height) {
  const [left, , right, bottom] = room;
  const levels = y.ticks.flatMap(([value, label]) => [
    !isMatrix && svg("path", { d: `M${left} ${up(value)}H${right}`, class: "level" }),
    svg("text", { x: left - 5 * zoom, y: up(value), class: "tick ends" }, label),
  ]);
  const ticks = x.ticks.map(([value, label]) => {
    const transform = `translate(${across(value)} ${bottom + (isTurned ? 4 : 10) * zoom})`;
    const turned = { transform: `${transform} rotate(-90)`, class: "tick ends" };
    return svg("text", isTurned ? turned : { transform, class: "tick" }, label);
  });
  return [...levels, ...ticks, svg("text", { x: (left + right) / 2, y: height - 8 * zoom }, title)];
}

/** An inner drawing, which cuts off whatever lies outside the range. @param {Fields[]} traces @param {Scales} scales @param {Box} room */
function marksOf(traces, scales, [left, top, right, bottom]) {
  const [x, y, width, height] = [left - 3, top, right - left + 6, bottom - top];
  const inner = { x, y, width, height, viewBox: [x, y, width, height].join(" "), class: "traces" };
  return svg("svg", inner, ...traces.flatMap((trace) => TRACES[trace.type](trace, scales)));
}

/** @param {HTMLElement} plot @param {(point: Point) => void} pick @param {() => void} redraw For when the legend has put a trace away, or brought it back. */
export function plotter(plot, pick, redraw) {
  const [legend, sheet, readout] = [box("row"), box("drawing"), box("readout")];
  /** @type {Set<string>} */
  const putAway = new Set();
  /** @type {(pixel: Point) => import("./readout.js").Reading | null} */
  let read = () => null;
  let show = () => {};
  /** @type {Point | null} */
  let pointer = null;
  let listed = "";
  const widest = measurer(plot);

  /** @param {MouseEvent} event */
  const pixelOf = ({ clientX, clientY }) => {
    const corner = sheet.getBoundingClientRect();
    return { x: clientX - corner.x, y: clientY - corner.y };
  };
  sheet.onpointermove = sheet.onpointerdown = (event) => ((pointer = pixelOf(event)), show());
  sheet.onpointerleave = () => ((pointer = null), show());
  sheet.onclick = (event) => {
    const reading = read(pixelOf(event));
    if (reading) pick(reading.point);
  };
  sheet.role = "img";
  plot.append(legend, sheet);

  /** @param {Fields} trace */
  function entryFor(trace) {
    const entry = element("button", { class: "bar", "aria-pressed": !putAway.has(trace.name) });
    entry.onclick = () => {
      if (!putAway.delete(trace.name)) putAway.add(trace.name);
      entry.ariaPressed = String(!putAway.has(trace.name));
      redraw();
    };
    fill(entry, sampleOf(trace), span(trace.name));
    return entry;
  }

  /** `zoom` is of the type. @param {Block} chart @param {number} width @param {number} whole Its height with the legend. @param {number} zoom @returns {PlotArea} */
  return function draw({ title, figure }, width, whole, zoom) {
    const { data, layout } = /** @type {{data: Fields[], layout: Fields}} */ (figure);
    const named = layout.showlegend ? data.filter(({ name }) => name) : [];
    const entries = JSON.stringify(named.map(({ name, line, marker }) => [name, line, marker]));
    if (entries !== listed) fill(legend, ...named.map(entryFor)); // Or it would lose the focus.
    listed = entries;

    const shown = data.filter(({ name, of = name }) => !named.length || !putAway.has(of));
    const [traces, above] = [withPoints(shown), legend.offsetHeight];
    const height = whole - above;
    const axes = axesOf(traces, layout, width, height, zoom, widest);
    const { x, y, room } = axes;
    const [left, top, right, bottom] = room;
    const across = (/** @type {number} */ value) => left + x.share(value) * (right - left);
    const up = (/** @type {number} */ value) => bottom + y.share(value) * (top - bottom);
    const scales = { across, up, zoom };
    const parts = [
      ...labelsOf(axes, scales, layout.xaxis.title, height),
      marksOf(traces, scales, room),
      ...rulesOf(layout, scales, room, widest),
    ];
    fill(sheet, svg("svg", { width, height, "font-size": TYPE * zoom }, ...parts), readout);
    sheet.ariaLabel = `Chart: ${title}`;

    read = (pixel) => readingAt(traces, layout, scales, pixel);
    show = () => {
      const reading = pointer && read(pointer);
      fill(readout, ...(reading?.rows.length ? readoutOf(reading, scales, room) : []));
    };
    show();
    return { box: [left, top + above, right, bottom + above], across };
  };
}
