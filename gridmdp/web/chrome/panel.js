/** The right-hand panel: this view's controls, the backup, charts, and the status. */

import { applying } from "../actions.js";
import { box, button, element, setText } from "../dom.js";
import { backupCard } from "./backup.js";
import { renderBlocks } from "./blocks.js";
import { invitation } from "./invitation.js";
import { layerPicker } from "./layer_picker.js";
import { resultsOf } from "./staged_chart.js";

const HIDDEN = "Values are hidden, and so are the results. A click reveals one value.";

/** @param {App} app */
export function panel(app) {
  const { state } = app;
  const apply = applying(app);
  const [controls, results] = [box("controls"), box("results")];
  const [lesson, notes] = ["lesson", "notes faint"].map((name) => element("p", { class: name }));
  const root = element("aside", { class: "panel column", "aria-label": "Details" });
  const status = element("p", { class: "status faint", role: "status" });

  app.watch(["scene", "error"], () => {
    // A refusal brings no controls, and may be down to an option that only they could change.
    const { view, options } = state.showing;
    const reset = { kind: "button", label: "Reset this view", sets: { [`options.${view}`]: {} } };
    const rescue = state.error && options[view] ? [reset] : [];
    renderBlocks(app, controls, state.scene?.controls ?? rescue, apply);
  });
  let drawn = "";
  const showResults = () => renderBlocks(app, results, resultBlocks(app), apply);
  app.watch(["panel", "document", "invited", "editingTable"], showResults);
  app.watch(["showing"], () => {
    const { hidden, chart, step } = state.showing;
    if (drawn !== (drawn = String([hidden, chart, state.invited && step === null]))) showResults();
  });
  app.watch(["panelIsCurrent"], () => {
    results.classList.toggle("stale", !state.panelIsCurrent);
    results.setAttribute("aria-busy", String(!state.panelIsCurrent));
  });
  app.watch(["frameStep", "panel"], () => {
    for (const chart of app.root.querySelectorAll(".chart")) chart.dispatchEvent(new Event("step"));
    results.querySelector(".steps .current")?.classList.remove("current");
    results.querySelector(`.steps tr:nth-child(${state.frameStep ?? 0})`)?.classList.add("current");
  });
  app.watch(["document", "showing"], () => {
    const [first, ...rest] = state.showing.hidden ? [""] : (state.document.notes ?? "").split("\n");
    setText(lesson, first);
    setText(notes, rest.join("\n"));
  });
  app.watch(["scene", "sceneIsCurrent", "offline", "error", "frameStep", "showing"], () => {
    const final = (!state.showing.hidden && state.scene?.status) || "";
    const onTheWay = state.frameStep !== null && state.scene?.timeline.limit && final;
    let text = onTheWay ? `End of the timeline: ${final.toLowerCase()}` : final;
    if (state.error || !state.sceneIsCurrent) text = state.error ? "" : "Working…";
    setText(status, state.offline ? "Reconnecting. Your drawing is safe in this browser." : text);
    status.classList.toggle("settled", text.startsWith("Converged") && !state.offline);
  });
  const parts = [
    lesson,
    invitation(app),
    layerPicker(app),
    controls,
    backupCard(app),
    progress(app),
    results,
    notes,
  ];
  root.append(box("panel-body column", ...parts), status);
  return root;
}

/** A first visit gets its chart once the timeline has moved. @param {App} app @returns {Block[]} */
function resultBlocks({ state }) {
  if (state.invited && state.showing.step === null) return [];
  const { others } = resultsOf(state);
  return state.showing.hidden ? [...others, { kind: "text", text: HIDDEN }] : others;
}

/** @param {App} app */
function progress(app) {
  const { state } = app;
  const bar = element("progress", { max: 1, "aria-label": "Progress" });
  const toggle = button("", () => (state.halted ? app.session.resume() : app.session.stop()));
  const root = box("progress bar", bar, toggle);
  app.watch(["working", "halted"], () => {
    root.hidden = !state.working;
    bar.value = state.working?.progress ?? 0;
    setText(toggle, state.halted ? "Resume" : "Stop");
  });
  return root;
}
