/** Keeps the scene, the frames, the backup and the panel in step with the document. */

import { createFrames } from "./frames.js";
import { sceneAsker } from "./patches.js";
import { strideOf } from "./player.js";
import { ask, lane } from "./server.js";
import { OWN_SWITCHES } from "./showing.js";

const PANEL_PAUSE_MS = 200;
const NOTHING = { frame: null, card: null, panel: null };
const OUTDATED = { sceneIsCurrent: false, panelIsCurrent: false, working: null, halted: false };

const APART = [...OWN_SWITCHES, "step", "beat", "selected", "chart", "exercise"];
const DOCUMENTS = ["pinned", "earlier"];

/** Whether anything has changed that every answer depends on. @param {Showing} old @param {Showing} showing */
const isNewQuestion = (old, showing) =>
  Object.keys({ ...old, ...showing })
    .filter((key) => old[key] !== showing[key] && !APART.includes(key))
    .some(
      (key) => DOCUMENTS.includes(key) || JSON.stringify(old[key]) !== JSON.stringify(showing[key]),
    );

/** @param {App} app */
export function startSession(app) {
  const { state, update, watch } = app;
  /** Counts the changes that make earlier answers out of date. */
  let revision = 0;
  let panelTimer = 0;
  let backwards = false;
  const [frames, nextScene] = [createFrames(state), sceneAsker(app)];
  let before = { document: state.document, showing: state.showing };
  /** The autosave of the document that the scene is of. */
  let sceneId = state.id;
  let panesId = "";

  /**
   * Whether an answer is there to use. If the work goes on, this asks again.
   * @param {any} answer @param {number} asked The revision that was asked about. @param {() => void} again
   */
  function isReady(answer, asked, again) {
    if (asked !== revision) return false;
    const working = "working" in answer ? { progress: answer.working, stop: answer.stop } : null;
    update({ working, ...("error" in answer ? { error: answer.error, playing: false } : {}) });
    if (working && !state.halted) again();
    return !working && !("error" in answer);
  }

  const askScene = lane(app, async (unwanted) => {
    const [asked, { step, beat, view, selected }] = [revision, state.showing];
    const scene = await nextScene(unwanted);
    const { frame, traits } = scene;
    const card = scene.card ?? frame?.card ?? null;
    const answered = { scene, frame, frameStep: step, card, traits, error: "" };
    if (asked !== revision) {
      // An answer to part of a stroke is worth showing, so that values follow the brush.
      if (traits?.keeps_stale && view === state.showing.view && state.dragging) update(answered);
      return;
    }
    if (!isReady(scene, asked, askScene)) {
      // With no scene to come, another document's legend and controls would stay for good.
      return update({ ...NOTHING, ...(scene.error && sceneId !== state.id && { scene: null }) });
    }
    if (traits.follows_selection && selected !== state.showing.selected) return askAfresh();
    if (step !== null) frames.add([step, beat], [frame]);
    if ((step === null) !== (state.showing.step === null)) return; // It has been asked for again.
    sceneId = state.id;
    update({ ...answered, sceneIsCurrent: true });
    const hasMoved = step !== state.showing.step || beat !== state.showing.beat;
    if ((hasMoved && hasAskedCard()) || selected !== state.showing.selected) askCard();
    showStep();
  });

  const askCard = lane(app, async (unwanted) => {
    const asked = revision;
    const answer = await ask(app, "card", unwanted);
    if (isReady(answer, asked, askCard)) update({ card: answer.card ?? state.frame?.card ?? null });
  });

  /** Whether the card must be asked for at each step, as opposed to coming with its frame. */
  const hasAskedCard = () => state.showing.selected !== null || state.traits.card_follows_step;

  const askPanel = lane(app, async (unwanted) => {
    if (!state.sceneIsCurrent || state.dragging) return;
    const asked = revision;
    const panel = await ask(app, "panel", unwanted);
    if (isReady(panel, asked, askPanel)) update({ panel, panelIsCurrent: true });
    else if (asked === revision && (panel.error || !state.traits.keeps_stale))
      update({ panel: null });
  });

  const askFrames = lane(app, async (unwanted) => {
    const wanted = wantedFrames();
    if (!wanted) return;
    const [asked, [[step, beat], count], stride] = [revision, wanted, strideOf(state)];
    const shown = { ...state.showing, step, beat };
    const answer = await ask(app, "frames", unwanted, { count, stride }, shown);
    if (!isReady(answer, asked, askFrames)) return;
    frames.add([step, beat], answer.frames, stride);
    showStep();
  });

  function wantedFrames() {
    const { step, beat } = state.showing;
    return step === null || !state.sceneIsCurrent ? null : frames.wanted([step, beat], backwards);
  }

  function showStep() {
    const { step, beat, selected } = state.showing;
    if (step === null || !state.sceneIsCurrent) return;
    const { frame, step: frameStep } = frames.nearest([step, beat]);
    // A frame of another document needs that document's board.
    if (frame?.era !== state.scene?.frame.era) frames.at([step, beat]) && askScene();
    else if (frame)
      update({ frame, frameStep, ...(frame.card && selected === null && { card: frame.card }) });
    if (wantedFrames()) askFrames();
  }

  /** @param {Partial<App["state"]>} [cleared] @param {boolean} [isEdit] */
  function askAfresh(cleared, isEdit = false) {
    revision++;
    askScene.outdate();
    // Work on the last drawing would only compete with the answer to this one.
    for (const asking of [askCard, askPanel, askFrames]) asking.outdate(isEdit);
    frames.clear();
    update({ ...OUTDATED, ...cleared });
    askScene();
  }

  function onChange() {
    const [{ document, showing, traits }, old] = [state, before];
    before = { document, showing };
    const reselected = showing.selected !== old.showing.selected;
    if (showing.view !== old.showing.view)
      return askAfresh({ ...NOTHING, lastFrame: null, traits: app.host.setup.traits });
    if (document !== old.document) return askAfresh(traits.keeps_stale ? {} : NOTHING, true);
    const isNew = isNewQuestion(old.showing, showing);
    if (isNew || (reselected && traits.follows_selection)) return askAfresh();
    const moved = (showing.step ?? Infinity) - (old.showing.step ?? Infinity);
    const stepped = Boolean(moved || showing.beat - old.showing.beat);
    if (stepped) backwards = (moved || showing.beat - old.showing.beat) < 0;
    // The end of a timeline can have its own colours and findings, which come with a scene.
    if ((showing.step === null) !== (old.showing.step === null)) askScene();
    else if (stepped) showStep();
    if (reselected || (stepped && hasAskedCard())) askCard();
    if ((stepped || reselected) && state.panel?.blocks.some((block) => block.live)) askPanel();
  }

  /** Charts wait for a pause in the drawing, so that they never hold up a stroke. */
  function schedulePanel() {
    clearTimeout(panelTimer);
    if (state.panelIsCurrent || !state.sceneIsCurrent) return;
    panelTimer = setTimeout(askPanel, state.panel && !state.playing ? PANEL_PAUSE_MS : 0);
  }

  function stop() {
    if (state.working) app.show(state.working.stop);
    update({ halted: true, playing: false });
  }

  function resume() {
    update({ halted: false });
    askScene();
    askPanel();
  }

  watch(["frame"], () => state.frame && update({ lastFrame: state.frame }));
  watch(["scene", "dragging"], () => {
    if (state.dragging) return;
    const [was, panes] = [state.heldPanes, state.scene?.board.panes ?? null];
    update({ heldPanes: panes });
    // An edit that rearranges the panes gives every place another meaning.
    const isRearranged = was?.across !== panes?.across && panesId === state.id;
    if (state.sceneIsCurrent) panesId = state.id;
    if (isRearranged && state.showing.selected !== null) app.show({ selected: null, revealed: [] });
  });
  askAfresh();
  watch(["document", "showing"], onChange);
  watch(["sceneIsCurrent", "dragging"], schedulePanel);
  watch(["playing", "panel", "speed", "byBeats"], showStep);

  return { frameAt: frames.at, after: frames.after, stop, resume };
}
