// Charts that are redrawn whole in each frame: marks go on a canvas, and words over it as HTML.

import { button, row } from "./controls.js";
import { clearCanvas, html, update } from "./dom.js";
import { clamp, fixed } from "./numbers.js";

const NARROWEST = 500; // a chart scrolls sideways in less room than this
const SHIFTS = { left: "0%", center: "-50%", right: "-100%" };

export class Chart {
  #view;
  #pen;
  #labels = [];
  #used = 0;

  constructor(view, description) {
    this.#view = view;
    this.canvas = html("canvas", { role: "img", "aria-label": description });
    this.stage = html("div", { class: "rs-chart" }, this.canvas);
    this.element = html("div", { class: "rs-scroll" }, this.stage);
  }

  get width() {
    return Math.max(NARROWEST, this.#view.width);
  }

  /** Clear the chart, and let `paint()` fill it. */
  redraw(height, paint) {
    this.#pen = clearCanvas(this.canvas, this.width, height);
    this.#used = 0;
    paint();
    for (const label of this.#labels.splice(this.#used)) label.remove();
  }

  /** Text that is centred on `y`. `kind` is "tick", "title" or "tag". */
  text(x, y, text, { color = "muted", align = "left", kind = null } = {}) {
    this.#labels[this.#used] ??= this.stage.appendChild(html("span", { class: "rs-label" }));
    const place = `calc(${Math.round(x)}px + ${SHIFTS[align]}) ${Math.round(y - 8)}px`;
    const style = `translate: ${place}; color: var(--rs-${color})`;
    update(this.#labels[this.#used++], { text, style, "data-kind": kind });
  }

  title(x, y, text) {
    this.text(x, y, text, { color: "ink", kind: "title" });
  }

  /** `points` is a list of [x, y], here and below. */
  line(points, color, { width = 2, dash = [], alpha = 1 } = {}) {
    const pen = this.#trace(points, color, alpha);
    Object.assign(pen, { lineWidth: width, lineJoin: "round" }).setLineDash(dash);
    pen.stroke();
  }

  across(left, right, y, color, options = { width: 1 }) {
    this.line(
      [left, right].map((x) => [x, y]),
      color,
      options,
    );
  }

  upright(x, top, bottom, color, options = { width: 1 }) {
    this.line(
      [top, bottom].map((y) => [x, y]),
      color,
      options,
    );
  }

  area(points, color, alpha = 1) {
    this.#trace(points, color, alpha).fill();
  }

  box(x, y, width, height, color, alpha = 1) {
    this.#ink(color, alpha).fillRect(x, y, width, height);
  }

  dots(points, color, radius, alpha = 1) {
    const pen = this.#ink(color, alpha);
    for (const [x, y] of points) {
      if (radius <= 1) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  /** A dot with a rim, so that it stands out from whatever is under it. */
  spot(x, y, color, radius = 5) {
    this.dots([[x, y]], "surface", radius + 1.5);
    this.dots([[x, y]], color, radius);
  }

  diamond(x, y, color, radius = 5) {
    const corners = (r) => [0, 1, 0, -1].map((dx, i, turn) => [x + r * dx, y + r * turn.at(i - 1)]);
    this.area(corners(radius + 1.5), "surface");
    this.area(corners(radius), color);
  }

  /** Ticks and their numbers under a baseline at `y`. */
  axis(scale, values, left, right, y, format = tickText) {
    this.across(left, right, y, "muted");
    for (const value of values) {
      this.upright(scale(value), y, y + 4, "muted");
      this.text(scale(value), y + 13, format(value), { align: "center", kind: "tick" });
    }
  }

  /** Hairlines across a panel, with their numbers to its left. */
  grid(scale, values, left, right, format = tickText) {
    for (const value of values) {
      this.across(left, right, scale(value), "grid");
      this.text(left - 5, scale(value), format(value), { align: "right", kind: "tick" });
    }
  }

  /** Keep what `paint()` draws inside a rectangle. */
  within(x, y, width, height, paint) {
    this.#pen.save();
    this.#pen.beginPath();
    this.#pen.rect(x, y, width, height);
    this.#pen.clip();
    paint();
    this.#pen.restore();
  }

  #ink(color, globalAlpha) {
    const style = this.#view.color(color);
    return Object.assign(this.#pen, { fillStyle: style, strokeStyle: style, globalAlpha });
  }

  #trace(points, color, alpha) {
    const pen = this.#ink(color, alpha);
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    return pen;
  }
}

const tickText = (value) => String(Number(value.toPrecision(6))).replace("-", "−");

/** At most about `most` round numbers from `low` to `high`. */
export function ticks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const gap = power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= most);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

/** A share with enough decimals to tell small ones apart. */
export const smallPercent = (share) => `${fixed(100 * share, share < 0.1 ? 2 : 1)}%`;

export const controls = (...children) => html("div", { class: "rs-controls" }, ...children);

/** The result in two sentences, beside some `stat`s. */
export function heading(...stats) {
  const [result, reason] = [html("strong"), html("span", { class: "rs-muted" })];
  const story = html("div", { role: "status" }, result, reason);
  const element = html("div", { class: "rs-heading" }, story, row(...stats));
  element.show = (first, second) => {
    update(result, { text: first });
    update(reason, { text: second });
  };
  return element;
}

/** A button that walks the trait `step` from `first` to `last`, in about `ms`. */
export function player(view, first, last, ms) {
  let cancel = null;
  const element = button("Play", () => (cancel ? element.pause() : start()), {
    class: "rs-button rs-play",
  });
  element.pause = () => {
    cancel?.();
    cancel = null;
    update(element, { text: "Play" });
  };
  const advance = () => {
    const next = view.get("step") + Math.sign(last - first);
    view.set({ step: clamp(next, Math.min(first, last), Math.max(first, last)) });
    if (view.get("step") === last) element.pause();
  };
  const start = () => {
    if (view.get("step") === last) view.set({ step: first });
    cancel = view.every(ms / Math.abs(last - first), advance);
    update(element, { text: "Pause" });
  };
  return element;
}

/** Options for a `select` of examples, which are numbered as in Python. */
export const numbered = (count) => Array.from({ length: count }, (_, i) => [i, String(i)]);

export const STAGES = [
  ["early", "After 1 epoch"],
  ["trained", "Trained"],
];
