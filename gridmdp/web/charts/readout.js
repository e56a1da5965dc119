/** The point of a chart that is under the pointer, and its numbers. */

import { clamp, nearest } from "../common.js";
import { box, element, span } from "../dom.js";
import { toStep, written } from "./axis.js";
import { colourOf, sampleOf } from "./traces.js";

/** In pixels. */
const NEAR = 12;

/** @typedef {{point: Point, heading: string, isShared?: boolean, rows: {trace?: Fields, value: number, y: number}[]}} Reading */

/** A cell of a matrix, or else what every trace has at the nearest x. @param {Fields[]} traces @param {Fields} layout @param {Scales} scales @param {Point} pixel @returns {Reading | null} */
export function readingAt(traces, { xaxis }, { across, up }, pixel) {
  const read = traces.filter(({ silent }) => !silent);
  const xs = read.flatMap(({ x, y, z }) =>
    z ? x : x.filter((/** @type {number} */ _, /** @type {number} */ n) => y[n] !== null),
  );
  const x = nearest(xs, (value) => Math.abs(across(value) - pixel.x));
  if (x === undefined) return null;
  const [{ z, names, y: ys, bins, width }] = read;
  if (z) {
    const y = nearest(ys, (value) => Math.abs(up(value) - pixel.y)) ?? 0;
    const rows = z[y][x] === null ? [] : [{ value: z[y][x], y }];
    return { point: { x, y }, heading: `${names[y]} to ${names[x]}`, rows };
  }
  const rows = read.flatMap((trace) => {
    // Curves need not share their points, so each gives its own nearest.
    const own = trace.bins ? x : nearest(trace.x, (value) => Math.abs(across(value) - across(x)));
    const n = trace.x.indexOf(own);
    if (n < 0 || trace.y[n] === null || Math.abs(across(own ?? x) - across(x)) > NEAR) return [];
    return [{ trace, value: trace.y[n] - (trace.base?.[n] ?? 0), y: trace.y[n] }];
  });
  const range = bins && [-width / 2, width / 2].map((side) => toStep(x + side, width)).join(" to ");
  const name = xaxis.ticktext?.[xaxis.tickvals.indexOf(x)];
  const heading = name ?? `${xaxis.title} ${range || written(x, 7)}`;
  return { point: { x, y: rows[0].y }, heading, rows, isShared: read.length > 1 };
}

/** A dot on each point, and a label on whichever side of them has more room. @param {Reading} reading @param {Scales} scales @param {Box} room */
export function readoutOf(
  { point, heading, rows, isShared },
  { across, up },
  [left, top, right, bottom],
) {
  const x = across(point.x);
  const dots = rows.flatMap(({ trace, y }) => {
    const style = `left: ${x}px; top: ${clamp(up(y), top, bottom)}px`;
    return trace ? element("i", { style: `${style}; background: ${colourOf(trace)}` }) : [];
  });
  const lines = rows.map(({ trace, value }) => {
    const name = isShared && trace ? [sampleOf(trace), span(trace.name, "clipped")] : [];
    return box(
      "bar",
      ...name,
      element("b", {}, `${value <= trace?.floor ? "≤ " : ""}${written(value, 4)}`),
    );
  });
  const label = box("label", span(heading, "faint"), ...lines);
  label.style.cssText =
    x < (left + right) / 2
      ? `left: ${x + NEAR}px; max-width: ${right - x}px`
      : `right: calc(100% - ${x - NEAR}px); max-width: ${x - NEAR}px`;
  const isLow = up(point.y) > (top + bottom) / 2;
  label.style.top = `${clamp(up(point.y), top, bottom)}px`;
  label.style.translate = isLow ? "0 -100%" : "0 0";
  return [...dots, label];
}
