// A row per step: its width, which the reader drags, and the items that it is the first to prune.

import { holdBudget } from "../shared/budget.js";
import { checkbox, row } from "../shared/controls.js";
import { draggable, html, update } from "../shared/dom.js";
import { clamp, grouped } from "../shared/numbers.js";

// The bars are in proportion to one another, and all shrink as the losses fall towards this share.
const SLIGHT_LOSS = 0.002;
// ms. Handling a message to the kernel costs JupyterLab more than a replay costs us.
const SYNC_TIME = 150;
const KEYS = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  Home: -Infinity,
  End: Infinity,
};

export function steps(view) {
  const depth = view.get("widths").length;
  const title = "Width that one step gains comes from the others. The last step costs nothing.";
  const lock = checkbox("Lock budget", (locked) => view.set({ locked }), { title });
  const element = html(
    "div",
    { class: "st-steps" },
    html("span"),
    row(html("b", {}, "Width"), depth > 2 ? lock : null),
    html("b", {}, "Items lost there"),
  );

  let most = 1; // the end of every track. It only grows, so it never shifts under a drag
  let held = null; // the widths during a drag, which the trait follows a little later
  const widths = () => held ?? view.get("widths");
  const sync = () => view.set({ widths: widths() });
  // With the budget locked, a whole drag or run of key presses works from the widths before it.
  let before, latest, moving;
  view.watch(["locked"], () => (latest = null));
  function move(d, wanted) {
    if (d !== moving || String(widths()) !== String(latest)) before = widths();
    const width = clamp(Math.round(wanted), 1, most);
    latest = view.get("locked") ? holdBudget(before, d, width, most) : before.with(d, width);
    moving = d;
    if (held) held = latest;
    else view.set({ widths: latest });
    view.redraw();
  }

  function stepRow(d) {
    const grip = html("span", {
      class: "st-grip",
      role: "slider",
      tabindex: 0,
      "aria-label": `Width of step ${d + 1}`,
      "aria-valuemin": 1,
    });
    const rail = html("div", { class: "st-rail" }, html("i"), grip);
    const free = d === depth - 1 ? "" : null;
    const track = html("div", { class: "st-track", "data-free": free }, rail);
    const [bar, count] = [html("i"), html("span")];
    const loss = html("div", { class: "st-loss" }, bar, count);
    element.append(html("b", {}, `Step ${d + 1}`), track, loss);

    const widthAt = ({ clientX }) => {
      const { left, width } = rail.getBoundingClientRect();
      return (most * (clientX - left)) / width;
    };
    let offset; // taking hold of the grip moves nothing; pressing elsewhere brings it there
    let stopSyncing;
    draggable(track, {
      start: (event) => {
        event.preventDefault();
        grip.focus({ preventScroll: true, focusVisible: false });
        held = widths();
        stopSyncing ??= view.every(SYNC_TIME, sync);
        offset = event.target === grip ? held[d] - widthAt(event) : 0;
        view.root.toggleAttribute("data-dragging", true);
        move(d, widthAt(event) + offset);
      },
      move: (event) => move(d, widthAt(event) + offset),
      end: () => {
        stopSyncing?.();
        sync();
        held = stopSyncing = null;
        view.root.removeAttribute("data-dragging");
      },
    });
    grip.addEventListener("keydown", (event) => {
      if (!KEYS[event.key]) return;
      event.preventDefault();
      move(d, widths()[d] + KEYS[event.key] * (event.shiftKey ? 10 : 1));
    });

    return ({ now, ledger }) => {
      const [width, lost] = [now.widths[d], now.lostAtStep[d]];
      update(rail, { style: `--share: ${width / most}` });
      update(grip, { text: grouped(width), "aria-valuenow": width, "aria-valuemax": most });
      const full = Math.max(...now.lostAtStep) + SLIGHT_LOSS * ledger.total;
      update(bar, { style: `--share: ${lost / full}` });
      update(count, { text: lost ? grouped(lost) : "none" });
      update(loss, { "data-none": lost ? null : "" });
    };
  }

  const rows = Array.from({ length: depth }, (_, d) => stepRow(d));
  element.widths = widths;
  element.show = (scene) => {
    const { tuned, k } = scene.ledger;
    const richest = tuned.at(-1);
    most = Math.max(
      most,
      Math.round(0.8 * richest.budget),
      k,
      ...richest.widths,
      ...scene.now.widths,
    );
    lock.show(view.get("locked"));
    for (const show of rows) show(scene);
  };
  return element;
}
