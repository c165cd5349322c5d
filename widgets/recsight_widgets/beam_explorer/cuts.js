// The cut lines: one vertical slider per step, lying across its column.

import { holdBudget } from "../shared/budget.js";
import { draggable, html, pointIn, update } from "../shared/dom.js";
import { clamp, grouped } from "../shared/numbers.js";

export class Cuts {
  /** The depth whose line is being dragged, or -1. */
  held = -1;
  #view;
  #frame;

  constructor(view, stage, depth) {
    this.#view = view;
    this.lines = Array.from({ length: depth }, (_, d) => this.#line(stage, d));
    stage.append(...this.lines);
  }

  show(frame, places) {
    this.#frame = frame;
    const widths = this.#view.get("widths");
    // Among bars the grip hangs below the line, where it hides nothing that is kept.
    // Among named boxes it sits beside them.
    const wide = frame.pitch > (frame.roomy ? 168 : 110);
    const grip = wide ? 78 : 48;
    const length = frame.roomy ? frame.band + grip : Math.max(frame.band + 8, grip + 14);
    this.lines.forEach((line, d) => {
      update(line, {
        style: `width: ${Math.min(length, frame.pitch)}px; translate: ${frame.left(d) - 4}px ${places[d]}px`,
        "aria-valuenow": widths[d],
        "aria-valuemax": Math.max(frame.rows, widths[d]),
        "data-hanging": frame.roomy ? null : "",
        "data-held": d === this.held ? "" : null,
      });
      update(line.firstChild, { text: `${wide ? "keep " : ""}${grouped(widths[d])}` });
    });
  }

  #line(stage, d) {
    const view = this.#view;
    const line = html(
      "div",
      {
        class: "be-cut",
        role: "slider",
        tabindex: 0,
        "aria-label": `Width of step ${d + 1}`,
        "aria-orientation": "vertical",
        "aria-valuemin": 1,
      },
      html("span"),
    );

    // With the budget locked, a whole drag or run of key presses works from the widths before it.
    let before, latest, grabbedAt;
    const move = (wanted) => {
      const { rows } = this.#frame;
      if (String(view.get("widths")) !== String(latest)) before = view.get("widths");
      const width = clamp(Math.round(wanted), 1, rows);
      latest = view.get("locked") ? holdBudget(before, d, width, rows) : before.with(d, width);
      view.set({ widths: latest });
    };
    view.watch(["locked"], () => (latest = null));

    draggable(line, {
      start: (event) => {
        // The line keeps its distance from the pointer, so that taking hold of it moves nothing.
        grabbedAt = pointIn(stage, event).y - this.#frame.edge(view.get("widths")[d]);
        this.held = d;
        view.hideTooltip();
        view.redraw();
      },
      move: (event) => move(this.#frame.rankAt(pointIn(stage, event).y - grabbedAt)),
      end: () => {
        this.held = -1;
        view.redraw();
      },
    });
    line.addEventListener("keydown", (event) => {
      const change = KEYS[event.key];
      if (!change) return;
      event.preventDefault();
      move(view.get("widths")[d] + change * (event.shiftKey ? 10 : 1));
    });
    return line;
  }
}

// The line moves the way the key points, and down is wider.
const KEYS = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};
