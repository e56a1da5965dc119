/** What each kind of trace looks like, as SVG. */

import { clamp } from "../common.js";
import { svg } from "../dom.js";
import { areApart, roundStep } from "./axis.js";

/** @type {Record<string, string>} */
const DASHES = { solid: "none", dash: "6 4", dot: "2 3" };

/** @param {Fields} line @param {number} zoom */
export const stroked = ({ color, width = 2, dash = "solid" }, zoom) => ({
  fill: "none",
  stroke: color,
  "stroke-width": width * zoom,
  "stroke-dasharray": DASHES[dash] ?? dash,
  "stroke-linejoin": "round",
});

/** @param {number} left @param {number} top @param {number} right @param {number} bottom @param {Fields} style */
export const rectangle = (left, top, right, bottom, style) =>
  svg("path", { d: `M${left} ${top}H${right}V${bottom}H${left}Z`, ...style });

/** Each trace with its `x` and `y`. Histograms become bars on shared bins, one on another. @param {Fields[]} traces @returns {Fields[]} */
export function withPoints(traces) {
  const sample = traces
    .flatMap(({ type, x }) => (type === "histogram" ? x : []))
    .filter(Number.isFinite);
  const [least, most] = [Math.min(...sample), Math.max(...sample)];
  /** @type {Map<number, number>} */
  const heights = new Map();
  return traces.map((trace) => {
    if (trace.type === "heatmap")
      return { ...trace, x: [...trace.z[0].keys()], y: [...trace.z.keys()], width: 1 };
    if (trace.type !== "histogram") return trace;
    const width = roundStep(areApart(least, most) ? most - least : Math.abs(most) || 1, trace.bins);
    const bins = [
      ...Map.groupBy(trace.x.filter(Number.isFinite), (value) => Math.round(value / width)),
    ];
    const base = bins.map(([bin]) => heights.get(bin) ?? 0);
    const y = bins.map(([, members], n) => base[n] + members.length);
    bins.forEach(([bin], n) => heights.set(bin, y[n]));
    return { ...trace, type: "bar", x: bins.map(([bin]) => bin * width), y, base, width };
  });
}

/** @param {[number, string][]} stops @param {number} value */
function colourAt(stops, value) {
  const next = Math.max(
    stops.findIndex(([at]) => at >= Math.min(value, 1)),
    1,
  );
  const [[low, from], [high, to]] = [stops[next - 1], stops[next]];
  const share = clamp((value - low) / (high - low), 0, 1);
  return `color-mix(in srgb, ${from}, ${to} ${4 * Math.ceil(25 * share)}%)`;
}

/** @type {Record<string, (trace: any, scales: Scales) => (Element | false)[]>} */
export const TRACES = {
  scatter({ x, y, mode, line, marker, fillcolor, opacity }, { across, up, zoom }) {
    /** @type {(Point | null)[]} */
    const spots = [...x.keys()].map((n) => {
      const spot = { x: across(x[n]), y: up(y[n] ?? NaN) };
      return Number.isFinite(spot.x + spot.y) ? spot : null;
    });
    const d = spots
      .map((at, n) => (at ? `${spots[n - 1] ? "L" : "M"}${at.x} ${at.y}` : ""))
      .join("");
    const dot = { r: ((marker?.size ?? 4) * zoom) / 2, fill: marker?.color ?? line?.color };
    const dots = mode.includes("markers") ? spots.filter((at) => at !== null) : [];
    return [
      Boolean(fillcolor) && svg("path", { d, fill: fillcolor, opacity }),
      mode.includes("lines") && svg("path", { d, opacity, ...stroked(line, zoom) }),
      ...dots.map((at) => svg("circle", { cx: at.x, cy: at.y, ...dot })),
    ];
  },

  bar: ({ x, y, base, width, marker }, { across, up }) =>
    [...x.keys()].map((n) => {
      const [left, right] = [-0.47, 0.47].map((side) => across(x[n] + side * width));
      return rectangle(left, up(y[n]), right, up(base[n]), { fill: marker.color });
    }),

  /** Cells of one colour make one path, since there can be twenty thousand. */
  heatmap({ x, y, z, text, colorscale }, { across, up, zoom }) {
    const gap = text ? 1 : 0;
    const [wide, high] = [across(1) - across(0) - gap, Math.abs(up(1) - up(0)) - gap];
    const longest = Math.max(
      2,
      ...(text ?? []).flat().map((/** @type {string} */ own) => own.length),
    );
    const size = Math.min((1.9 * wide) / longest, 0.6 * high, 28 * zoom);
    const style = { class: "cell", "font-size": size };
    const paths = new Map();
    const numbers = [];
    for (const row of y) {
      for (const column of x) {
        const [value, at] = [z[row][column], { x: across(column), y: up(row) }];
        if (value === null) continue;
        const colour = colourAt(colorscale, value);
        const cell = `M${at.x - wide / 2} ${at.y - high / 2}h${wide}v${high}h${-wide}Z`;
        paths.set(colour, (paths.get(colour) ?? "") + cell);
        if (text) numbers.push(svg("text", { ...at, ...style }, text[row][column]));
      }
    }
    const cells = [...paths].map(([colour, d]) => svg("path", { d, style: `fill: ${colour}` }));
    return [...cells, ...numbers];
  },
};

/** @param {Fields} trace @returns {string} */
export const colourOf = ({ line, marker }) => line?.color ?? marker.color;

/** A short piece of a trace, to go before its name. @param {Fields} trace */
export function sampleOf({ line, marker, opacity }) {
  const piece = svg("path", {
    d: "M0 4H22",
    opacity,
    ...stroked(line ?? { ...marker, width: 8 }, 1),
  });
  return svg("svg", { viewBox: "0 0 22 8", class: "sample" }, piece);
}
