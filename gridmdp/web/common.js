/** What the language lacks. */

/** `least` wins if the two cross. @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Makes a thing once for each object. @template {object} Key @template Made @param {(key: Key) => Made} make @returns {(key: Key) => Made} */
export function remembered(make) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key);
}

/** The first of those at the least distance. @param {number[]} values @param {(value: number) => number} distanceOf */
export function nearest(values, distanceOf) {
  let [best, least] = [values.at(0), Infinity];
  for (const value of values) {
    const distance = distanceOf(value);
    if (distance < least) [best, least] = [value, distance];
  }
  return best;
}
