/** Asking Python. Every question carries the whole document. */

import { remembered } from "./common.js";

const PATIENCE_MS = 120_000;
const RETRY_MS = 500;

/** How long an outdated request may go on, since a quick answer still follows the brush. */
const GRACE_MS = 500;

/** @type {Fields} */
const ARRAY_TYPES = {
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

const wholeText = remembered(JSON.stringify);
/** A painted policy can be megabytes, so it goes only where it is read. */
const shortText = remembered((doc) => JSON.stringify({ ...doc, policy: undefined }));
/** Options can hold a number for every state, and a stroke changes none of them. */
const optionsText = remembered(JSON.stringify);
/** @param {Fields} fields */
const unbraced = (fields) => JSON.stringify(fields).slice(1, -1);

/**
 * The answer, which has `error` if Python refused. Throws if the server cannot be reached.
 * @param {App} app @param {string} what @param {AbortSignal} [unwanted] Hanging up stops the work.
 * @param {Fields} [details] @param {Showing} [shown]
 * @returns {Promise<any>}
 */
export async function ask({ host, state }, what, unwanted, details, shown = state.showing) {
  const [{ document }, { pinned, options, ...showing }] = [state, shown];
  const large = Object.entries({ policy: document.policy, pinned });
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const signal = unwanted ? AbortSignal.any([patience, unwanted]) : patience;
  const isWhole = ["share", "export", "exercise", "hand-out"].includes(what);
  for (let { reads } = state.traits; ;) {
    const sends = (/** @type {string} */ part) => isWhole || reads.includes(part);
    const without = large.filter(([part, has]) => has && !sends(part)).map(([part]) => part);
    const onShow = `{${unbraced(showing)},"options":${optionsText(options)}}`;
    const lines = [`{${unbraced({ ask: what, without, ...details })},"showing":${onShow}}`];
    lines.push(sends("policy") ? wholeText(document) : shortText(document));
    if (pinned && sends("pinned")) lines.push(isWhole ? wholeText(pinned) : shortText(pinned));
    const reply = await host.ask(lines.join("\n"), signal);
    const answer = reply instanceof ArrayBuffer ? unpack(reply) : reply;
    if (!answer.needs) return answer;
    reads = [...reads, ...answer.needs];
  }
}

/**
 * For one-off requests: waits out long work, and turns a failure into an `error`.
 * @param {App} app @param {string} what @param {Fields} [details] @param {AbortSignal} [unwanted]
 * @param {(progress: number) => void} [report]
 */
export async function askUntilDone(app, what, details, unwanted, report) {
  try {
    let answer;
    while ("working" in (answer = await ask(app, what, unwanted, details)))
      report?.(answer.working);
    return answer;
  } catch {
    return { error: "The server cannot be reached. Your drawing is safe in this browser." };
  }
}

/** @param {ArrayBuffer} buffer */
export function unpack(buffer) {
  const size = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 8, size));
  if (!header.includes('"$array"')) return JSON.parse(header);
  return JSON.parse(header, (_, value) =>
    typeof value?.$array === "string"
      ? new ARRAY_TYPES[value.$array](buffer, 8 + size + value.offset, value.length)
      : value,
  );
}

/**
 * Keeps one request in flight. Calls made meanwhile merge into one more, about the newest state.
 * @param {App} app @param {(unwanted: AbortSignal) => Promise<void>} work
 */
export function lane(app, work) {
  let busy = false;
  let wanted = false;
  let [flight, began] = [new AbortController(), 0];
  /** The request in flight is of an earlier drawing or view. A useless one is hung up on at once. */
  request.outdate = (isUseless = false) => {
    const outdated = flight;
    const hangUp = () => busy && flight === outdated && outdated.abort();
    if (isUseless) hangUp();
    else if (busy) setTimeout(hangUp, began + GRACE_MS - performance.now());
  };
  return request;

  async function request() {
    wanted = true;
    if (busy) return;
    busy = true;
    await null; // Let the change that called this finish first.
    while (wanted && !app.untilClosed.signal.aborted) {
      wanted = false;
      [flight, began] = [new AbortController(), performance.now()];
      try {
        await work(flight.signal);
        app.update({ offline: false });
      } catch (error) {
        if (flight.signal.aborted) continue;
        console.warn(error);
        wanted = true;
        app.update({ offline: true });
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
    busy = false;
  }
}
