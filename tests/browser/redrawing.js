/** Runs inside the page. It upsets the answers, and compares what is on show with a fresh start. */
window.redrawing = {
  counts: { patched: 0, copied: 0 },
  /** What happens to the next scene: "lost", "late" or "forgotten". */
  mishap: "",

  get app() {
    return document.querySelector(".gm").app;
  },

  async begin() {
    const { unpack } = await import("/gridmdp/web/server.js");
    const [{ host }, { counts }] = [this.app, this];
    const { ask } = host;
    host.ask = async (body, signal) => {
      if (!body.includes('"since":')) return ask(body, signal);
      const { mishap } = this;
      this.mishap = "";
      if (mishap === "forgotten") body = body.replace('"since":"', '"since":"0');
      const reply = await ask(body, signal);
      if (mishap === "lost") throw new Error("The answer was lost.");
      if (mishap === "late") {
        this.app.history.undo();
        await new Promise((resume) => signal.addEventListener("abort", resume));
      }
      counts.patched += Boolean(unpack(reply).patches?.some(({ places }) => places));
      return reply;
    };
    // Only a partial painting clears a piece of a canvas.
    const { clearRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (x, ...others) {
      counts.copied += x > 0;
      clearRect.call(this, x, ...others);
    };
  },

  async pixels() {
    for (let n = 0; n < 2; n++) await new Promise(requestAnimationFrame);
    return [...this.app.root.querySelectorAll(".board canvas")].map((layer) => {
      const { data } = layer.getContext("2d").getImageData(0, 0, layer.width, layer.height);
      return new Uint32Array(data.buffer);
    });
  },

  /** How many pixels of each canvas change when it is painted whole, and whether the scene is right. */
  async differences() {
    const { ask } = await import("/gridmdp/web/server.js");
    const partly = await this.pixels();
    document.fonts.dispatchEvent(new Event("loadingdone"));
    const wholly = await this.pixels();
    const pixels = partly.map((own, n) => own.reduce((sum, at, k) => sum + (at !== wholly[n][k]), 0));
    let whole;
    while ("working" in (whole = await ask(this.app, "scene")));
    const text = (scene) =>
      JSON.stringify({ ...scene, tag: "" }, (_, part) => (part?.buffer ? String(part) : part));
    return { pixels, isWhole: text(whole) === text(this.app.state.scene) };
  },
};
