// The schedule tuner: replays the present schedule, and hands the result to the parts that show it.

import { html } from "../shared/dom.js";
import { defineWidget } from "../shared/view.js";
import { Chart } from "./chart.js";
import { Ledger } from "./ledger.js";
import { pinboard } from "./pins.js";
import { steps } from "./steps.js";
import { footer, header, schedules, settings } from "./toolbar.js";

export default defineWidget("schedule-tuner", (view) => {
  const { models, presets, pinNames } = view.data("_data");
  const [sliders, chart, pins] = [steps(view), new Chart(view), pinboard(view, pinNames)];
  const above = [header(), settings(view, models), schedules(view, presets), sliders];
  const below = footer(view);
  view.root.append(...above, html("div", { class: "st-compare" }, chart.element, pins), below);

  let ledger;
  return () => {
    const [k, setting] = [view.get("k"), view.get("setting")];
    const model = models.find((each) => String(each.setting) === String(setting));
    if (model !== ledger?.model || k !== ledger.k) ledger = new Ledger(model, k, presets, ledger);

    const now = ledger.replay(sliders.widths());
    const scene = {
      ledger,
      now,
      best: ledger.bestWithin(now.budget),
      pins: view.get("pins").map((pinned, i) => ledger.recalled(pinned, pinNames[i])),
    };
    for (const part of [...above, chart, pins, below]) part.show(scene);
  };
});
