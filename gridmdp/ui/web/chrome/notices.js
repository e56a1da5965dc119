/** Short messages over the page. An error stays until it is dismissed or replaced. */

import { box, button, element, fill, iconButton } from "../dom.js";

const NOTICE_MS = 12_000;

export const notices = box("notices");
let timer = 0;

/** @param {string} text @param {{error?: boolean, action?: [string, () => void]}} [options] */
export function notify(text, { error = false, action } = {}) {
  const offer = action && button(action[0], () => (dismissNotice(), action[1]()));
  const attributes = { class: error ? "notice error" : "notice", role: error ? "alert" : "status" };
  fill(
    notices,
    element(
      "div",
      attributes,
      element("span", {}, text),
      offer,
      iconButton("close", "Dismiss", dismissNotice),
    ),
  );
  clearTimeout(timer);
  if (!error) timer = setTimeout(dismissNotice, NOTICE_MS);
}

export function dismissNotice() {
  fill(notices);
}
