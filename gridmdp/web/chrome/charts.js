/** A chart that Python describes, with its playhead. */

import { plotter } from "../charts/plotter.js";
import { box, element, iconButton, setText } from "../dom.js";
import { seek } from "../player.js";

const USUAL_TYPE = 14;

/** @param {App} app @param {Block} block @param {Apply} apply @returns {Widget} */
export function chartWidget(app, block, apply) {
  const { state } = app;
  let drawn = "";
  /** @type {PlotArea | undefined} */
  let area;
  const plot = box("figure");
  const plotted = plotter(plot, pick, () => ((drawn = ""), draw()));
  const [title, playhead] = [element("h3"), box("playhead")];
  const [sign, words] = block.isStaged
    ? ["shrink", "Put the chart back"]
    : ["enlarge", "Show the chart large"];
  const stage = iconButton(
    sign,
    words,
    () => (
      app.update({ editingTable: false }),
      app.show({ chart: block.isStaged ? null : block.number })
    ),
  );
  const frame = box("plot", plot, playhead);
  const node = box("chart", box("bar spread", title, stage), frame);

  /** Moved by hand, since drawing the chart again would drop frames. */
  function movePlayhead() {
    const at =
      block.follows && state.frameStep !== null && area ? area.across(state.frameStep) : NaN;
    const [left, top, right, bottom] = area?.box ?? [0, 0, 0, 0];
    playhead.hidden = !(at >= left - 1 && at <= right + 1);
    if (playhead.hidden) return;
    playhead.style.transform = `translate(${at}px, ${top}px)`;
    playhead.style.height = `${bottom - top}px`;
  }

  /** @param {Point} point */
  function pick(point) {
    const { key, resets, places } = block.picks ?? {};
    if (key) apply({ ...resets, [key]: point.x });
    else if (places) app.select(places[point.y] < 0 ? null : places[point.y]);
    else if (block.follows) seek(app, Math.round(point.x));
  }

  function draw() {
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    const wanted = JSON.stringify([block.figure, block.title, width, height]);
    if (!width || wanted === drawn) return;
    drawn = wanted;
    const zoom = parseFloat(getComputedStyle(frame).fontSize) / USUAL_TYPE;
    area = plotted(block, width, height, zoom);
    movePlayhead();
  }

  const resizing = new ResizeObserver(draw);
  resizing.observe(frame);
  node.addEventListener("step", movePlayhead);
  node.addEventListener("discard", () => resizing.disconnect());
  playhead.hidden = true;
  return {
    node,
    refresh(latest) {
      if (latest.figure === block.figure && title.textContent) return;
      block = latest;
      setText(title, block.title);
      frame.style.setProperty("--height", `${block.figure.layout.height / USUAL_TYPE}em`);
      if (drawn) draw();
    },
  };
}
