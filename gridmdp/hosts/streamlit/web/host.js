/** Streamlit as the canvas's host. All that depends on its page's internals is in this folder. */

import { createApp } from "../../../web/app.js";
import { element } from "../../../web/dom.js";
import { pageLinks } from "./links.js";
import { sendTextAtPauses } from "./live_text.js";
import { linkSidebar } from "./sidebar.js";

const NARROW = 1100;
/** Below this width Streamlit closes the sidebar itself. */
const SELF_CLOSING = 768;

const served = (/** @type {string} */ name) => new URL(`../../../${name}`, import.meta.url).href;

const click = (/** @type {string} */ selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();

/** Streamlit's page has one sidebar, and so one canvas. @type {ReturnType<typeof start> | undefined} */
let started;

/** @param {any} component Streamlit's handle, given again on every run and every change of theme. */
export async function mount(component) {
  const { app, hear } = await (started ??= start(component));
  if (app.root.parentNode !== component.parentElement) component.parentElement.append(app.root);
  const background = getComputedStyle(app.root).getPropertyValue("--st-background-color");
  app.update({ dark: parseInt(background.trim().slice(3, 5), 16) < 128 });
  hear(component);
}

/** @param {any} component */
async function start(component) {
  const link = { rel: "stylesheet", href: served("web/style/index.css") };
  const styled = new Promise((load) => document.head.append(element("link", { ...link, load })));
  const setup = await (await fetch(served("setup.json"))).json();
  await styled;
  const app = await createApp(component.parentElement, {
    setup,
    storage: "gridmdp",
    async ask(body, signal) {
      const response = await fetch(served("ask"), { method: "POST", body, signal });
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      return response.arrayBuffer();
    },
    links: pageLinks(),
    screen: document.documentElement,
    openSidebar: () => click("[data-testid=stExpandSidebarButton]"),
    keepsKey: ({ key, target }) =>
      key.length > 1 && target instanceof Element && target.matches("[data-testid=stSidebar] *"),
  });
  // On a tablet the grid needs the room, so the sidebar starts closed.
  if (innerWidth < NARROW && innerWidth >= SELF_CLOSING)
    click("[data-testid=stSidebarCollapseButton] button");
  // With `:has` on the body, every stroke would have the whole page styled again.
  app.watch(["presenting", "sidebar"], () => {
    const { presenting, sidebar } = app.state;
    document.body.classList.toggle("gm-headless", presenting);
    document.body.classList.toggle("gm-alone", presenting && !sidebar);
  });
  sendTextAtPauses();
  return { app, hear: linkSidebar(app, component) };
}
