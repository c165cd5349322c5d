// Search Recall against budget: the two curves, named and pinned schedules, and the reader's own.

import { html, pointIn, svg, update } from "../shared/dom.js";
import { grouped, linear } from "../shared/numbers.js";
import { describe } from "./words.js";

const HEIGHT = 260;
const MARGIN = { left: 72, right: 12, top: 12, bottom: 24 };
const FINEST_LOSS = 5e-5; // smaller shares share the top of the axis with no loss at all
const REACH = 20; // pixels within which the pointer picks a schedule

export class Chart {
  #title = html("b");
  #tunedKey = html("span");
  #backdrop = svg("g");
  #pins = svg("g");
  #gap = svg("line", { class: "st-gap" });
  #best = svg("circle", { class: "st-best", r: 4.5 });
  #now = svg("path", { class: "st-now" });
  #picked = svg("circle", { class: "st-picked", r: 8, hidden: "" });
  #plot;
  #names = [];
  #room = 0;
  #drawn = {};
  #scene;
  #place;

  constructor(view) {
    const label = "Search Recall against prefix budget";
    const layers = [this.#backdrop, this.#gap, this.#best, this.#now, this.#pins, this.#picked];
    this.#plot = svg("svg", { role: "img", "aria-label": label, height: HEIGHT }, layers);
    const key = (name, text) =>
      html("span", { class: "st-key" }, html("i", { "data-key": name }), text);
    this.element = html(
      "div",
      { class: "st-chart" },
      html(
        "div",
        { class: "st-heading" },
        this.#title,
        html("span", { class: "st-note" }, "and the share of items lost, on a log scale"),
      ),
      this.#plot,
      html(
        "div",
        { class: "st-legend" },
        key("now", "yours"),
        key("tuned", this.#tunedKey),
        key("uniform", "same width at every step"),
      ),
    );

    view.onResize(this.element, (width) => (this.#room = width));

    const pick = (event) => {
      const point = event.type === "pointerleave" ? null : this.#nearest(event);
      update(this.#picked, { hidden: point ? null : "", style: point && this.#moveTo(point) });
      this.#plot.style.cursor = point ? "pointer" : "";
      if (!point) return view.hideTooltip();
      const hint = html("span", { class: "rs-muted" }, "Click to use it");
      const lines = describe(point, this.#scene.ledger.k);
      view.showTooltip(event, [html("b", {}, point.name), ...lines, hint]);
      if (event.type === "click") view.set({ widths: point.widths });
    };
    update(this.#plot, { onpointermove: pick, onpointerleave: pick, onclick: pick });
  }

  show(scene) {
    const { ledger, now, best, pins } = (this.#scene = scene);
    const room = this.#room;
    const state = { ledger, room, pins: pins.map((pin) => pin.widths).join(" ") };
    if (Object.keys(state).some((name) => state[name] !== this.#drawn[name])) {
      this.#drawBackdrop(ledger, room);
      this.#pins.replaceChildren(...this.#flags(pins));
      this.#drawn = state;
    }
    const [from, to] = [this.#place(now), this.#place(best)];
    update(this.#gap, { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
    update(this.#best, { style: this.#moveTo(best) });
    const beyond = now.budget > ledger.tuned.at(-1).budget;
    update(this.#now, { style: this.#moveTo(now), d: beyond ? ARROW : DISC });
    for (const name of this.#names) update(name.text, { y: heightBeside(from, name) });
  }

  #drawBackdrop({ model, k, total, tuned, uniform, presets }, width) {
    const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
    const end = tuned.at(-1).budget;
    const x = linear([0, end], [MARGIN.left, right]);
    const floor = Math.max(FINEST_LOSS, 0.5 / total);
    const depthOf = (share) => Math.log(share + floor);
    const down = linear([depthOf(0), depthOf(1)], [MARGIN.top, bottom]);
    const y = (share) => down(depthOf(share));
    this.#place = ({ budget, lost }) => ({ x: x(Math.min(budget, end)), y: y(lost / total) });

    const text = (x, y, kind, words) => svg("text", { x, y, class: kind }, words);
    const level = (share, recall, loss) => [
      svg("path", { class: "st-grid", d: `M${MARGIN.left},${y(share)}H${right}` }),
      text(MARGIN.left - 8, y(share) + (loss ? -1 : 4), "st-level", recall),
      loss && text(MARGIN.left - 8, y(share) + 11, "st-level st-note", loss),
    ];
    const levels = [10, 100, 1000, 10000]
      .filter((n) => n <= total)
      .map((n) => level(1 / n, String(1 - 1 / n), `1 in ${grouped(n)}`));
    const ticks = roundNumbers(end)
      .filter((budget) => x(budget) < right - 95)
      .map((budget) => text(x(budget), bottom + 17, "st-tick", grouped(budget)));
    const line = (points, kind) => {
      const corners = points.map(this.#place).map(({ x, y }) => `${x},${y}`);
      return svg("polyline", { class: kind, points: corners.join(" ") });
    };

    update(this.#title, { text: `Search Recall@${k}` });
    update(this.#tunedKey, { text: `best, tuned on ${model.tunedOn}` });
    const parts = [
      [level(1, "0", null), ...levels, level(0, "1", null), ticks],
      text(right, bottom + 17, "st-axis", "prefix budget"),
      [line(uniform, "st-uniform"), line(tuned, "st-tuned")],
      this.#namedMarks(
        presets.filter(({ budget }) => budget <= end),
        right,
      ),
    ];
    this.#backdrop.replaceChildren(...parts.flat(2).filter(Boolean));
  }

  // Names hang under the curves, to the right, and step down where they would collide.
  #namedMarks(points, right) {
    const taken = [];
    this.#names = [];
    return points
      .toSorted((a, b) => a.lost - b.lost)
      .map((point) => {
        const { x, y } = this.#place(point);
        const room = 7.5 * point.name.length;
        const wanted =
          x + 11 + room > right ? { x: right - room, y: y + 22 } : { x: x + 11, y: y + 13 };
        const label = clearOf(taken, wanted, room, 14);
        const text = svg("text", { class: "st-name", ...label }, point.name);
        this.#names.push({ text, room, ...label });
        return [svg("path", { class: "st-mark", d: `M${x},${y - 5}l5,5l-5,5l-5,-5z` }), text];
      });
  }

  // Flags stand to the left, where they hide neither the reader's dot nor a name.
  #flags(pins) {
    const taken = [];
    return pins
      .toSorted((a, b) => a.lost - b.lost)
      .map((pin) => {
        const { x, y } = this.#place(pin);
        const flag = clearOf(taken, { x: x - 18, y: Math.max(MARGIN.top, y - 12) }, 18, 18);
        return svg(
          "g",
          { class: "st-flag" },
          svg("path", { d: `M${x},${y}L${flag.x},${flag.y}` }),
          svg("circle", { cx: x, cy: y, r: 3 }),
          svg("circle", { cx: flag.x, cy: flag.y, r: 8 }),
          svg("text", { x: flag.x, y: flag.y + 4 }, pin.name),
        );
      });
  }

  #moveTo(point) {
    const { x, y } = this.#place(point);
    return `translate: ${x}px ${y}px`;
  }

  // A mark wins over the curve that runs through it.
  #nearest(event) {
    const { ledger, pins } = this.#scene;
    const pointer = pointIn(this.#plot, event);
    const distance = (point) => {
      const { x, y } = this.#place(point);
      return Math.hypot(x - pointer.x, y - pointer.y);
    };
    const within = (points, reach) =>
      points
        .filter((point) => distance(point) < reach)
        .sort((a, b) => distance(a) - distance(b))[0];
    const marks = [...ledger.presets, ...pins];
    return within(marks, 8) ?? within([...marks, ...ledger.tuned, ...ledger.uniform], REACH);
  }
}

const DISC = "M-7,0a7,7 0 1 0 14,0a7,7 0 1 0 -14,0";
const ARROW = "M-6,-8L9,0L-6,8z"; // for a budget past the end of the axis

/** Move a label down until it is clear of those already placed, and add it to them. */
function clearOf(taken, { x, y }, width, height) {
  const clashes = (other) => Math.abs(other.x - x) < width && Math.abs(other.y - y) < height;
  while (taken.some(clashes)) y += 1;
  taken.push({ x, y });
  return { x, y };
}

/** A name's baseline, nudged up or down while the reader's dot would cover it. */
function heightBeside(dot, { x, y, room }) {
  const [above, below] = [dot.y - 11, dot.y + 19];
  const covered = dot.x > x - 7 && dot.x < x + room && y > above && y < below;
  if (!covered) return y;
  return y - above < below - y ? above : below;
}

function roundNumbers(end) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, end / 7)));
  const stride = [1, 2, 5, 10].map((n) => n * power).find((n) => end / n <= 7);
  return Array.from({ length: Math.floor(end / stride) + 1 }, (_, i) => i * stride);
}
