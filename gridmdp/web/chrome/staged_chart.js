/** A chart that has taken the stage. A wide, flat world shares it. */

import { layoutOf } from "../document/world.js";
import { box } from "../dom.js";
import { applying } from "../actions.js";
import { renderBlocks } from "./blocks.js";

const FLAT = 1.5;

/** The table editor needs the stage itself. @param {App["state"]} state */
const stagedOf = ({ showing, editingTable, world }) =>
  editingTable && !world ? null : showing.chart;

/** The panel's charts are numbered in order, and hidden values hide them all. @param {App["state"]} state @returns {{staged: Block[], others: Block[]}} */
export function resultsOf(state) {
  const { panel, showing } = state;
  let count = 0;
  const all = (panel?.blocks ?? [])
    .filter(({ kind }) => !showing.hidden || ["tabs", "button", "row"].includes(kind))
    .map((block) => (block.kind === "chart" ? { ...block, number: count++ } : block));
  const staged = all.filter((block) => block.number === stagedOf(state));
  return {
    staged: staged.map((block) => ({ ...block, isStaged: true })),
    others: all.filter((block) => !staged.includes(block)),
  };
}

/** @param {App} app @param {HTMLElement} boards What it shares the stage with. */
export function stagedChart(app, boards) {
  const { state } = app;
  const root = box("staged");
  const putBack = {
    kind: "button",
    label: "Give the world the whole stage",
    sets: { chart: null },
  };
  app.watch(["panel", "showing", "document", "editingTable", "error"], () => {
    const { staged } = resultsOf(state);
    const { rows = 1, columns = 1 } = state.paintable ? layoutOf(state.paintable) : {};
    const isShared = columns >= FLAT * rows;
    // A stroke can take the chart away, and the world must not then move under the pointer.
    const isAwaited = !state.panel && !state.error && Boolean(root.querySelector(".chart"));
    root.hidden = stagedOf(state) === null || !(isShared || staged.length || isAwaited);
    boards.hidden = !root.hidden && !isShared;
    app.root.classList.toggle("charted", boards.hidden);
    if (root.hidden || !isAwaited)
      renderBlocks(app, root, staged.length || root.hidden ? staged : [putBack], applying(app));
  });
  app.watch(["panelIsCurrent"], () => root.classList.toggle("stale", !state.panelIsCurrent));
  return root;
}
