/** Runs inside the page, for the test that takes random actions. */
window.probe = {
  asking: 0,

  get app() {
    return document.querySelector(".gm").app;
  },

  /** Waits until nothing more is going to change, and gives what is then on show. */
  async settled() {
    const { host, state, update } = this.app;
    if (host.ask !== this.counting) {
      const { ask } = host;
      host.ask = this.counting = (...parts) => {
        this.asking++;
        return ask(...parts).finally(() => this.asking--);
      };
    }
    update({ playing: false });
    const isAnswered = () => state.error || state.halted || state.panelIsCurrent;
    for (let calm = 0, began = Date.now(); calm < 2; await new Promise(requestAnimationFrame)) {
      calm = !this.asking && isAnswered() ? calm + 1 : 0;
      if (Date.now() - began > 45_000) throw new Error("The canvas never settled.");
    }
    const { document, showing, error } = state;
    return JSON.stringify({ document, showing, error });
  },

  pixels() {
    return [...this.app.root.querySelectorAll(".board canvas")].map((layer) => layer.toDataURL());
  },

  /** The control that is this share of the way through those that a pointer can reach. */
  control(within, share) {
    const { root, state } = this.app;
    const kinds = "button, summary, input, select, .steps tr, .chart .drawing";
    const all = [...root.querySelectorAll(`${within} :is(${kinds}):not(:disabled)`)];
    const shown = all.filter((node) => node.checkVisibility());
    const node = shown[Math.floor(share * shown.length)];
    if (!node) return null;
    node.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = node.getBoundingClientRect();
    if (!node.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return null;
    const label = node.ariaLabel ?? (node.closest("label") ?? node).textContent;
    const flat = (blocks = []) => blocks.flatMap((block) => [block, ...flat(block.blocks)]);
    const blocks = flat([...(state.scene?.controls ?? []), ...(state.panel?.blocks ?? [])]);
    const edits =
      label === "Automatic layout" ||
      node.matches(".parameter *, .weights *, [aria-label^=Clear]") ||
      (state.tool === "inspect" && node.matches(".settings *")) ||
      blocks.some((block) => block.label === label && block.does?.startsWith("edit:"));
    this.chosen = node;
    return { x, y, width, height, label, edits, type: node.type, options: node.length };
  },
};
