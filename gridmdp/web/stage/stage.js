/** The board: three stacked canvases, redrawn at most once for each screen frame. */

import { documentAt } from "../document/past.js";
import { cellOf, layoutOf, middleOf } from "../document/world.js";
import { box, element, iconButton, newId, prefersStillness, setText } from "../dom.js";
import { OWN_SWITCHES } from "../showing.js";
import { describeCursor } from "./cursor.js";
import { paintAxes } from "../paint/axes.js";
import { paintCallouts } from "../paint/callouts.js";
import { LAYERS, terrainKey } from "../paint/grid.js";
import { groundOf } from "../paint/ground.js";
import { paintLattice, spotOf } from "../paint/lattice.js";
import { paintAgents, paintDiagram, shadesOf } from "../paint/painter.js";
import { freshPen } from "../paint/pen.js";
import { retained } from "../paint/retained.js";
import { boardOf, sheetOf } from "../paint/sheet.js";
import { speedOf } from "../player.js";
import { look } from "../setup.js";
import { drawOutcomes, drawOutlines, outcomesOf } from "./marks.js";
import { listenToPointers } from "./pointer.js";

const LONGEST_GLIDE_CELLS = 4.5;
const LARGEST_CELL = 220;
const LARGEST_DIAGRAM_SCALE = 2.4;
const EASING_MS = 220;
const MOST_EASED_PLACES = 4000;

/** @param {Scene} scene @param {Frame} frame @param {Showing} shown @returns {Picture} */
function pictureOf(scene, frame, shown) {
  const [{ scale, backdrop }, board] = [scene, boardOf(scene, frame)];
  return { board, scale, frame: { ...backdrop, ...frame }, shown, shades: null };
}

/** @param {App} app */
export function stage(app) {
  const { state, watch, camera } = app;
  const layers = [1, 2, 3].map(() => element("canvas", { "aria-hidden": true }));
  const [heatLayer, , overlayLayer] = layers;
  const [ground, spare] = [element("canvas"), element("canvas")];
  const [terrain, marks] = layers.slice(1).map((layer) => retained(layer, spare));
  const id = `gm-${newId()}`;
  const description = element("div", { id, class: "unseen", "aria-live": "polite" });
  const aria = { role: "application", "aria-label": "Grid", "aria-describedby": id };
  const board = element("div", { class: "board", tabindex: 0, ...aria }, ...layers);

  let view = { width: 0, height: 0 };
  let scheduled = false;
  /** The `terrainKey` of the terrain on its canvas, while that is up to date. */
  let drawnTerrain = "";
  /** @type {Layout | null} */
  let drawnLayout = null;
  /** The move from what was on show to the newest frame. @type {{began: number, lasts: number, from: Uint8Array | null, to: Uint8Array | null, agents?: Int32Array}} */
  let easing = { began: 0, lasts: 0, from: null, to: null };
  /** @type {Picture | null} */
  let overlay = null;
  /** @type {unknown[]} */
  let taken = [];

  const zoom = box(
    "zoom",
    iconButton("in", "Zoom in", () => camera.zoomBy(1.4), "+"),
    iconButton("out", "Zoom out", () => camera.zoomBy(1 / 1.4), "−"),
    iconButton("fit", "Fit", () => camera.zoomBy(0), "0"),
  );
  const root = box("stage column", board, zoom, description);
  listenToPointers(app, board);
  camera.onChange = redrawAll;
  new ResizeObserver(([{ contentRect }]) => {
    view = { width: contentRect.width, height: contentRect.height };
    drawnTerrain = "";
    draw();
  }).observe(board);
  const takeFonts = () => (terrain.forget(), marks.forget(), redrawAll());
  document.fonts.addEventListener("loadingdone", takeFonts, app.untilClosed);
  watch(["scene", "frame", "showing"], takeFrame);
  watch(["document", "dark", "finding"], redrawAll);
  watch(["card", "cardAction", "outline", "openPortal", "heldPanes"], redraw);
  watch(["scene", "document", "sceneIsCurrent", "error", "tool"], () => {
    root.hidden = !state.paintable && state.scene?.board.kind === "table";
    board.setAttribute("aria-busy", String(!state.sceneIsCurrent));
    board.dataset.tool = state.paintable ? state.tool : "inspect";
    overlayLayer.classList.toggle("stale", !state.sceneIsCurrent);
  });
  watch(["showing", "frame", "document", "sceneIsCurrent", "playing"], () => {
    if (!state.playing) setText(description, describeCursor(app));
  });
  watch(["presenting"], () => state.presenting && board.focus());
  return root;

  function takeFrame() {
    const { scene, frame } = state;
    const inputs = [scene, frame, ...OWN_SWITCHES.map((key) => String(state.showing[key]))];
    redraw();
    if (inputs.every((input, n) => input === taken[n])) return;

    const [previous, isSameScene] = [overlay, scene === taken[0]];
    taken = inputs;
    overlay = scene && frame && pictureOf(scene, frame, state.showing);
    const to = overlay && shadesOf(overlay);
    const eases = previous?.shades?.length === to?.length && (to?.length ?? 0) <= MOST_EASED_PLACES;
    const isSameCrowd = previous?.frame.agents?.length === overlay?.frame.agents?.length;
    const glides = (isSameCrowd && isSameScene) || state.traits.steers;
    const quick = prefersStillness() || (state.playing && speedOf(state) >= 30);
    easing = {
      began: performance.now(),
      lasts: quick ? 0 : state.playing ? Math.min(900 / speedOf(state), 500) : EASING_MS,
      from: (eases && previous?.shades) || null,
      to,
      agents: glides ? previous?.frame.agents : undefined,
    };
    if (overlay) overlay.shades = easing.from ?? to;
  }

  function redrawAll() {
    drawnTerrain = "";
    redraw();
  }

  function redraw() {
    if (!scheduled) requestAnimationFrame(draw);
    scheduled = true;
  }

  function draw() {
    scheduled = false;
    if (!view.width || !view.height) return;
    const { from, to, began, lasts, agents } = easing;
    const time = from || agents ? Math.min((performance.now() - began) / (lasts || 1e-9), 1) : 1;
    const share = time * time * (3 - 2 * time);
    const blended =
      time < 1 && from && to?.map((end, n) => from[n] + (end - from[n]) * share + 0.5);
    if (overlay) overlay.shades = blended || to;
    if (time < 1) redraw();

    const world = state.paintable && worldOnShow();
    const layout = world && sheetOf(layoutOf(world), state.panes, overlay?.board.variants);
    if (layout !== drawnLayout) [drawnLayout, drawnTerrain] = [layout, ""];
    const shown = fits(layout) ? overlay : null;
    const surface = layout ? drawGrid(layout, shown, share) : drawStates(shown);
    if (surface) drawOver(surface, layout, shown, share);
    marks.paint(view, state.theme);
    const detail = { current: state.sceneIsCurrent };
    if (surface) board.dispatchEvent(new CustomEvent("drawn", { bubbles: true, detail }));
  }

  /** What goes over a board of any kind. @param {Surface} surface @param {Layout | null} layout @param {Picture | null} shown @param {number} share */
  function drawOver(surface, layout, shown, share) {
    const { panes } = state;
    drawOutlines(state, surface, layout, shown?.frame);
    if (layout) paintAxes(surface, layout, state.showing, panes && (shown?.board.panes ?? panes));
    if (layout && shown) {
      const outcomes = outcomesOf(state, shown.frame);
      const callouts = paintCallouts(surface, layout, shown, [...outcomes.keys()]);
      drawOutcomes(state, surface, outcomes, callouts);
    } else if (shown) paintAgents(surface, shown, gliding(surface, share, Infinity));
  }

  /** An earlier one, if the frame is from before an edit. A stroke brings back the document. */
  function worldOnShow() {
    const shown = state.sceneIsCurrent ? documentAt(state, state.frame) : state.document;
    return "map" in shown ? shown : state.world;
  }

  /** Where each agent is, this share of the way through its move. @param {Surface} surface @param {number} share @param {number} longest In cells. @returns {(place: number, agent: number) => Point} */
  function gliding({ centre, size }, share, longest) {
    const { agents } = easing;
    return (place, n) => {
      const [end, was] = [centre(place), centre(agents && agents[n] >= 0 ? agents[n] : place)];
      if (Math.hypot(end.x - was.x, end.y - was.y) > longest * size) return end;
      return { x: was.x + (end.x - was.x) * share, y: was.y + (end.y - was.y) * share };
    };
  }

  /** @param {Pen} pen @param {Surface["centre"]} centre @param {Layout} [layout] @returns {Surface} */
  function surfaceOf(pen, centre, layout) {
    const [{ theme }, { x, y, scale: size }] = [state, camera];
    const places = (stride = 1) => (layout ? camera.visiblePlaces(layout, stride) : []);
    /** @type {Box} */
    const room = [0, 0, view.width, view.height];
    return { pen, size, origin: { x, y }, room, centre, places, theme };
  }

  /** Whether the newest scene is of a board like the one on show. @param {Layout | null} layout */
  function fits(layout) {
    const shape = state.scene?.board.shape;
    return layout ? shape?.[0] === layout.rows && shape[1] === layout.columns : !shape;
  }

  /** Terrain has a canvas of its own, between the layers under it and over it. @param {Layout} layout @param {Picture | null} picture @param {number} share */
  function drawGrid(layout, picture, share) {
    const { rows, columns } = layout;
    const [before, gutter] = [camera.gutter, look.axes.gutters[state.showing.labels]];
    camera.frameBoard(view, { width: columns, height: rows, largest: LARGEST_CELL }, gutter);
    if (gutter !== before) drawnTerrain = "";
    const centre = (/** @type {number} */ at) => camera.toScreen(middleOf(cellOf(layout, at)));
    let surface = surfaceOf(freshPen(heatLayer, view, state.theme), centre, layout);
    const spot = gliding(surface, share, LONGEST_GLIDE_CELLS);
    if (ground.width !== columns || ground.height !== rows)
      Object.assign(ground, { width: columns, height: rows });
    ground.getContext("2d")?.putImageData(groundOf(surface, layout, picture), 0, 0);
    const context = /** @type {CanvasRenderingContext2D} */ (heatLayer.getContext("2d"));
    context.imageSmoothingEnabled = false;
    context.drawImage(ground, camera.x, camera.y, columns * camera.scale, rows * camera.scale);
    for (const name of look.layers) {
      if (name !== "terrain") LAYERS[name](surface, layout, picture);
      else surface = { ...surfaceOf(marks.pen, centre, layout), spot };
    }
    if (drawnTerrain !== terrainKey(picture)) {
      LAYERS.terrain(surfaceOf(terrain.pen, centre, layout), layout, picture);
      terrain.paint(view, state.theme);
    }
    drawnTerrain = terrainKey(picture);
    return surface;
  }

  /** @param {Picture | null} picture */
  function drawStates(picture) {
    const { diagram, lattice } = state.scene?.board ?? {};
    const drawn = diagram ?? lattice;
    if (drawn) camera.frameBoard(view, { ...drawn, largest: LARGEST_DIAGRAM_SCALE });
    const centre = (/** @type {number} */ place) =>
      camera.toScreen(lattice ? spotOf(lattice, place) : (diagram?.nodes[place] ?? { x: 0, y: 0 }));
    const surface = surfaceOf(marks.pen, centre);
    freshPen(heatLayer, view, state.theme);
    terrain.paint(view, state.theme);
    drawnTerrain = "";
    if (diagram) paintDiagram(surface, diagram, picture, state.card?.place, state.cardAction);
    if (lattice) paintLattice(surface, lattice, picture);
    return drawn && surface;
  }
}
