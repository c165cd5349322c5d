// The life of one view of a widget: its state, frames, theme, size, tooltip and clean-up.

import { html, pointIn } from "./dom.js";
import { clamp, unpack } from "./numbers.js";

/**
 * Make the default export of a widget's view.js.
 *
 * `build(view)` runs once per view: it fills `view.root` and returns `draw(now)`. That is called
 * at most once a frame, after any change of state, size or theme, and again while it returns true.
 */
export function defineWidget(className, build) {
  return {
    render({ model, el }) {
      const view = new View(model, el, className);
      view.start(build(view));
      return () => view.stop();
    },
  };
}

class View {
  #model;
  #draw;
  #frame = 0;
  #life = new AbortController();
  #unpacked = new WeakMap();
  #colors = new Map();
  #tip = html("div", { class: "rs-tooltip", role: "tooltip", hidden: "" });
  #calm = matchMedia("(prefers-reduced-motion: reduce)");

  /** The room inside `root`, in CSS pixels. */
  width = 0;
  /** Aborted when the view is removed: pass it to listeners on anything outside `root`. */
  signal = this.#life.signal;

  constructor(model, el, className) {
    this.#model = model;
    this.root = html("div", { class: `rs ${className}` });
    // JupyterLab takes arrow keys and letters for itself unless the focused element says so.
    this.root.addEventListener("focusin", ({ target }) => {
      target.setAttribute("data-lm-suppress-shortcuts", "true");
    });
    el.append(this.root);
  }

  /** A trait's value. */
  get(name) {
    return this.#model.get(name);
  }

  /** A trait made with Python's `pack`, as typed arrays; the same object until it changes. */
  data(name) {
    const packed = this.get(name);
    if (!this.#unpacked.has(packed)) this.#unpacked.set(packed, unpack(packed));
    return this.#unpacked.get(packed);
  }

  /** Change traits here at once, and in Python when the kernel is free. Pass new arrays. */
  set(values) {
    for (const [name, value] of Object.entries(values)) this.#model.set(name, value);
    this.#model.save_changes();
  }

  /** Call `listener` when any of these traits changes, on either side. */
  watch(names, listener) {
    for (const name of names) this.#listen(`change:${name}`, listener);
  }

  /**
   * Call `listener` with each new width of `element`, and redraw. Don't measure while drawing:
   * JupyterLab hides the page for a moment when its theme changes, and a 0 read then would stay.
   */
  onResize(element, listener) {
    const size = new ResizeObserver(([entry]) => {
      listener(Math.floor(entry.contentRect.width));
      this.redraw();
    });
    size.observe(element);
    this.signal.addEventListener("abort", () => size.disconnect());
  }

  /** Ask for one more frame. */
  redraw() {
    if (this.#frame || this.signal.aborted) return;
    this.#frame = requestAnimationFrame((now) => {
      this.#frame = 0;
      if (this.width > 0 && this.#draw(now) === true) this.redraw();
      this.root.toggleAttribute("data-settled", this.width > 0 && !this.#frame);
    });
    this.root.removeAttribute("data-settled");
  }

  /** Call `action` every `ms`, until the returned function is called or the view is removed. */
  every(ms, action) {
    const timer = setInterval(action, ms);
    const cancel = () => clearInterval(timer);
    this.signal.addEventListener("abort", cancel);
    return cancel;
  }

  /** A palette colour in the present theme, for a canvas. SVG and HTML use var(--rs-NAME). */
  color(name) {
    if (!this.#colors.has(name)) {
      this.#colors.set(name, getComputedStyle(this.root).getPropertyValue(`--rs-${name}`));
    }
    return this.#colors.get(name);
  }

  get reducedMotion() {
    return this.#calm.matches;
  }

  /** Show lines of text or elements beside a pointer event, or any { clientX, clientY }. */
  showTooltip(at, lines) {
    const tip = this.#tip;
    tip.replaceChildren(...lines.map((line) => html("div", {}, line)));
    tip.hidden = false;
    const { x, y } = pointIn(this.root, at);
    const fitsRight = x + 16 + tip.offsetWidth < this.root.clientWidth;
    const left = Math.max(0, fitsRight ? x + 16 : x - 16 - tip.offsetWidth);
    const top = clamp(y + 12, 0, this.root.clientHeight - tip.offsetHeight);
    tip.style.translate = `${left}px ${top}px`;
  }

  hideTooltip() {
    this.#tip.hidden = true;
  }

  start(draw) {
    this.#draw = draw;
    this.root.append(this.#tip);
    this.#listen("change", () => this.redraw());

    this.onResize(this.root, (width) => {
      this.width = width;
      this.#colors.clear();
    });
    const theme = new MutationObserver(() => {
      this.#colors.clear();
      this.redraw();
    });
    const attributeFilter = ["data-jp-theme-light", "data-vscode-theme-kind", "theme"];
    theme.observe(document.body, { attributeFilter });
    theme.observe(document.documentElement, { attributeFilter });
    this.signal.addEventListener("abort", () => theme.disconnect());
  }

  stop() {
    this.#life.abort();
    cancelAnimationFrame(this.#frame);
    this.root.remove();
  }

  #listen(event, listener) {
    this.#model.on(event, listener);
    this.signal.addEventListener("abort", () => this.#model.off(event, listener));
  }
}
