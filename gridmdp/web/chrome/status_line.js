/** Under the board: what is wrong, what this frame shows, and the colour legend. */

import { box, button, element, fill, setText, span } from "../dom.js";
import { NEUTRAL } from "../paint/painter.js";

/** @param {App} app */
export function statusLine(app) {
  const { state } = app;
  const finding = element("span", { class: "finding", role: "status" });
  const more = button("", () => app.update({ finding: state.finding + 1 }), { class: "link" });
  const caption = span("", "caption");
  const legend = box("colour-key faint");

  app.watch(["scene", "finding", "error", "frame", "showing"], () => {
    const { findings } = state;
    setText(finding, state.error || (findings[state.finding % findings.length]?.sentence ?? ""));
    setText(more, `${(state.finding % findings.length) + 1} of ${findings.length}`);
    more.hidden = findings.length < 2 || Boolean(state.error);
    setText(caption, state.frame?.caption ?? "");
  });
  app.watch(["scene", "showing"], () => {
    const { scene, showing } = state;
    const hasValues = scene?.frame.values || scene?.backdrop.values;
    legend.hidden = !hasValues || !showing.heat || showing.hidden;
  });
  app.watch(["scene", "dark"], () => {
    const scale = state.scene?.scale;
    if (!scale) return;
    const [low, high] = [scale.shades[0], scale.shades[scale.shades.length - 1]];
    const { land } = state.theme[scale.palette];
    const stops = [0, 0.25, 0.5, 0.75, 1].map(
      (at) => land[Math.round(NEUTRAL * (1 + low + (high - low) * at))],
    );
    const labels = box("spread", ...scale.labels.map((label) => span(label)));
    if (scale.labels.length === 1) labels.style.justifyContent = "center";
    const ramp = element("i", { style: `background: linear-gradient(90deg, ${stops})` });
    fill(legend, span(scale.title), box("", ramp, labels));
  });
  return box("status-line bar", box("words", box("", finding, more), caption), legend);
}
