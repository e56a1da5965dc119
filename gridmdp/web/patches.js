/** Scenes come without what is unchanged. `service/patches.py` is the other side. */

import { ask } from "./server.js";

/** Gives a function that asks for the scene, and makes it whole. @param {App} app */
export function sceneAsker(app) {
  /** The last to arrive, whether or not it was shown. @type {Fields} */
  let latest = { tag: "" };
  return async (/** @type {AbortSignal} */ unwanted) => {
    const known = latest;
    const { patches = [], ...scene } = await ask(app, "scene", unwanted, { since: known.tag });
    for (const { part, name, places, numbers } of patches) {
      const field = places ? known[part][name].slice() : known[part][name];
      for (let n = 0; n < places?.length; n++) field[places[n]] = numbers[n];
      scene[part][name] = field;
    }
    if (scene.tag) latest = scene;
    return scene;
  };
}
