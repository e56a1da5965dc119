/** An axis of a chart: its range, its ticks and their labels. */

import { clamp } from "../common.js";

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** The round step that cuts a span into at most so many parts. @param {number} span @param {number} most */
export function roundStep(span, most) {
  const unit = 10 ** Math.floor(Math.log10(span / most));
  return unit * ([1, 2, 5].find((times) => span <= most * times * unit) ?? 10);
}

/** Whether two numbers differ by more than rounding. @param {number} low @param {number} high */
export const areApart = (low, high) => high - low > 1e-12 * Math.max(-low, high);

/** With enough digits to tell it from numbers a step away. @param {number} value @param {number} step */
export const toStep = (value, step) =>
  written(value, clamp(Math.ceil(Math.log10(Math.abs(value) / step)) + 1, 6, 15));

/** @param {number} value */
export function written(value, digits = 6) {
  const size = Math.abs(value);
  const notation =
    size >= 1e15 || (size && size < 1e-4) ? "scientific" : size >= 1e4 ? "compact" : "standard";
  return value
    .toLocaleString("en", { notation, maximumSignificantDigits: digits })
    .replaceAll("-", "−")
    .replace("E", "e");
}

/** @param {number} exponent */
function power(exponent) {
  const digits = [...String(exponent)].map((digit) => RAISED[Number(digit)] ?? "⁻");
  return exponent === 0 || exponent === 1 ? String(10 ** exponent) : `10${digits.join("")}`;
}

/** Ticks at 1, 2 and 5, for a logarithmic axis too short for two powers. @param {number} low @param {number} high @returns {[number, string][]} */
const withinDecades = (low, high) =>
  [1, 2, 5, 10, 20, 50]
    .map((times) => times * 10 ** Math.floor(low))
    .filter((at) => Math.log10(at) >= low && Math.log10(at) <= high)
    .map((at) => [at, written(at)]);

/** @param {Fields} given @param {number[]} values All that must fit. @param {number} most Ticks. @param {number} [padding] A share of the span. */
export function axisOf(given, values, most, padding = 0) {
  const isLog = given.type === "log";
  const scaled = isLog ? Math.log10 : Number;
  const known = values
    .filter((value) => value !== null)
    .map(scaled)
    .filter(Number.isFinite);
  let low = known.reduce((least, value) => Math.min(least, value), known[0] ?? 0);
  let high = known.reduce((top, value) => Math.max(top, value), low);
  const spare = areApart(low, high) ? padding * (high - low) : Math.max(Math.abs(low), 1) / 2;
  [low, high] = given.range?.[1] > given.range?.[0] ? given.range : [low - spare, high + spare];

  const isWhole =
    isLog || given.labelalias || given.whole || (!padding && known.every(Number.isInteger));
  const step = Math.max(roundStep(high - low, most), isWhole ? 1 : 0);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  /** @type {[number, string][]} */
  const ticks = given.tickvals
    ? given.tickvals.map((/** @type {number} */ at, /** @type {number} */ n) => [
        at,
        given.ticktext[n],
      ])
    : Array.from({ length: count }, (_, n) => (first + n) * step + 0).map((at) =>
        isLog ? [10 ** at, power(at)] : [at, given.labelalias?.[at] ?? toStep(at, step)],
      );
  if (isLog && count < 2) ticks.splice(0, count, ...withinDecades(low, high));
  if (given.autorange === "reversed") [low, high] = [high, low];
  return {
    ticks,
    /** From 0 to 1. @param {number} value */
    share: (value) => (scaled(value) - low) / (high - low),
  };
}
