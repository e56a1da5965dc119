/**
 * Never lose a drawing. Each tab keeps its own, and what is on show, in sessionStorage, which is
 * written at once and survives a reload. Every drawing also goes to the browser's drawings.
 */

import { downloadDocument } from "../chrome/export.js";
import { askUntilDone } from "../server.js";

const PAUSE_MS = 400;
const LARGEST_PIN_IN_TAB = 200_000;
const NOT_SAVED =
  "This browser's storage is full or turned off, so your drawing is not being saved.";

/** @type {WeakSet<Doc>} */
const unedited = new WeakSet();

/** Mark an example or an old autosave, which needs no new autosave until it is edited. @param {Doc} document */
export function keptElsewhere(document) {
  unedited.add(document);
  return document;
}

/** Restores this tab's drawing, and saves it from then on. @param {App} app @param {string} prefix */
export async function startAutosave(app, prefix) {
  const { state, drawings, untilClosed } = app;
  const keys = ["document", "id", "open", "showing", "pin"].map((key) => `${prefix}.${key}`);
  const [DOCUMENT, ID, IS_OPEN, SHOWING, PIN] = keys;
  /** The autosaves that this canvas has written. @type {Set<string>} */
  const written = new Set();
  /** @type {Notice["action"]} */
  const action = ["Download it", () => downloadDocument(app)];
  const warning = { text: NOT_SAVED, error: true, lasting: true, action };
  // The warning comes back with every save that fails, until one succeeds.
  const fail = () => app.update({ notice: warning });
  const succeed = () => state.notice === warning && app.update({ notice: null });
  if (!app.host.restores) await restore().then(restoreShowing).catch(fail);

  let [saved, savedId, timer] = [state.document, state.id, 0];
  let latest = { id: state.id, document: state.document };
  app.watch(["document"], () => {
    // Another drawing can open before a stroke's turn to be saved has come.
    if (timer && latest.id !== state.id) keep(latest.id, latest.document).catch(fail);
    latest = { id: state.id, document: state.document };
    if (!state.dragging) save();
    else timer ||= setTimeout(save, PAUSE_MS);
  });
  // The last of a stroke's ink comes first.
  app.watch(["dragging"], () => state.dragging || requestAnimationFrame(() => setTimeout(save)));
  let [savedPin, showingTimer] = [state.showing.pinned, 0];
  app.watch(["showing"], () => {
    clearTimeout(showingTimer);
    if (savedPin !== state.showing.pinned) savePin((savedPin = state.showing.pinned)).catch(fail);
    showingTimer = setTimeout(() => saveShowing().catch(fail), PAUSE_MS);
  });
  addEventListener("pagehide", () => (save(), saveShowing().catch(fail)), untilClosed);

  async function saveShowing() {
    const showing = { ...state.showing, pinned: undefined };
    sessionStorage.setItem(SHOWING, JSON.stringify({ version: app.host.setup.version, showing }));
  }

  /** A large pin would crowd out the document, so the tab keeps only its name. @param {Doc | null} pin */
  async function savePin(pin) {
    const [text, id] = [JSON.stringify(pin), `${state.id} pin`];
    sessionStorage.setItem(PIN, text.length > LARGEST_PIN_IN_TAB ? JSON.stringify(id) : text);
    if (pin && text.length > LARGEST_PIN_IN_TAB) await keep(id, pin);
  }

  async function restoreShowing() {
    const stored = JSON.parse(sessionStorage.getItem(SHOWING) ?? "null");
    const pin = JSON.parse(sessionStorage.getItem(PIN) ?? "null");
    if (!stored) return;
    const pinned = typeof pin === "string" ? ((await drawings.get(pin))?.document ?? null) : pin;
    const unchecked = stored.version === app.host.setup.version ? stored.showing : state.showing;
    const { showing = unchecked } = await askUntilDone(app, "restore", { stored });
    app.update({ showing: { ...showing, pinned } });
  }

  function save() {
    clearTimeout(timer);
    timer = 0;
    if (saved === state.document) return;
    // Undoing out of a drawing passes its first, empty version, which is not the one to keep.
    const left = savedId !== state.id && written.has(savedId) && app.history.newestUndone(savedId);
    const saves = [left && keep(savedId, left), write(state.document)];
    [saved, savedId] = [state.document, state.id];
    Promise.all(saves).then(succeed, fail);
  }

  async function restore() {
    const [id, text] = [sessionStorage.getItem(ID), sessionStorage.getItem(DOCUMENT)];
    // A duplicated tab inherits the flag of the one still open, and must not write over its autosave.
    const isCopy = sessionStorage.getItem(IS_OPEN) !== null;
    const markOpen = () => sessionStorage.setItem(IS_OPEN, "yes");
    markOpen();
    addEventListener("pageshow", markOpen, untilClosed);
    addEventListener("pagehide", () => sessionStorage.removeItem(IS_OPEN), untilClosed);
    const kept = await drawings.get(text ? "" : (id ?? "")).catch(fail);
    const document = text ? JSON.parse(text) : kept?.document;
    if (id && document) app.update({ document, id: isCopy ? state.id : id });
    if (isCopy && document) await write(document);
  }

  /** @param {Doc} document */
  async function write(document) {
    try {
      sessionStorage.setItem(ID, state.id);
      sessionStorage.setItem(DOCUMENT, JSON.stringify(document));
      if (unedited.has(document) && !written.has(state.id)) return;
    } catch {
      sessionStorage.removeItem(DOCUMENT); // Too large for it, so a reload reads IndexedDB.
    }
    await keep(state.id, document);
  }

  /** @param {string} id @param {Doc} document */
  function keep(id, document) {
    // Or the browser may clear its storage when the disk runs low. Plain HTTP cannot ask.
    if (!written.size) navigator.storage?.persist?.().catch(() => {});
    written.add(id);
    return drawings.put({ id, document, time: Date.now() });
  }
}
