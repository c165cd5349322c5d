// Forward noising: controls, the two grips and the words.

import { Chart, controls, heading, numbered, player, STAGES } from "../shared/chart.js";
import { button, choice, select, slider, spacer, stat } from "../shared/controls.js";
import { draggable, html, pointIn, update } from "../shared/dom.js";
import { clamp, counted, fixed } from "../shared/numbers.js";
import { defineWidget } from "../shared/view.js";
import { adaptiveStep, addNoise, turningStep } from "./formulas.js";
import { HEIGHT, layout, paint } from "./paint.js";

const PLAY_TIME = 5000; // ms
const OWN_SCORES = { positive: null, level: null };
const SCHEDULES = [
  ["steep", "Steep"],
  ["linear", "Linear (used in training)"],
];
const NUDGES = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 10,
  PageDown: -10,
};

export default defineWidget("forward-noising", (view) => {
  const { stages, percentile, noise, signals } = view.data("_data");
  const last = signals.steep.length - 1;
  let frame;

  const [kept, expected, spread] = [stat("Signal ᾱ"), stat("Expected score"), stat("Spread")];
  const header = heading(kept, expected, spread);
  const play = player(view, 0, last, PLAY_TIME);
  const dial = (label, name, options) =>
    slider(label, { min: 0, onInput: (value) => view.set({ [name]: value }), ...options });
  const traits = {
    schedule: choice("Schedule", SCHEDULES, (schedule) => view.set({ schedule })),
    stage: choice("Model", STAGES, (stage) => view.set({ stage, ...OWN_SCORES })),
    pair: select("Pair", numbered(stages.trained.length), (pair) =>
      view.set({ pair, ...OWN_SCORES }),
    ),
    step: dial("Step t", "step", { max: last, onStart: play.pause }),
    omega: dial("Rule's ω", "omega", { max: 3, step: 0.05, format: fixed }),
    k: dial("Rule's k", "k", { max: 2, step: 0.01, format: fixed }),
  };
  const reset = button("Reset μ+ and μ−", () => view.set(OWN_SCORES));

  const chart = new Chart(view, "Noised copies of the positive item, and their score by step");
  const scrub = (event) => {
    play.pause();
    const step = frame.x.invert(pointIn(chart.canvas, event).x);
    if (step > -2) view.set({ step: clamp(Math.round(step), 0, last) });
  };
  draggable(chart.canvas, { start: scrub, move: scrub });
  chart.canvas.style.touchAction = "pan-y";
  const grips = [
    grip(view, chart, "positive", "μ+", "Positive score", () => frame),
    grip(view, chart, "level", "μ−", "Negative level", () => frame),
  ];
  const source = `LightGCN on Amazon Beauty. μ− starts at the ${percentile}th percentile of this user's scores on unseen items.`;
  view.root.append(
    header,
    controls(traits.schedule, spacer(), traits.stage, traits.pair),
    chart.element,
    controls(play, traits.step),
    controls(traits.omega, traits.k, reset),
    html("div", { class: "rs-source fn-source" }, source),
  );

  return () => {
    const pair = stages[view.get("stage")][view.get("pair")];
    const [positive, level] = ["positive", "level"].map((name) => view.get(name) ?? pair[name]);
    const [signal, step] = [signals[view.get("schedule")], view.get("step")];
    const turn = turningStep(signal, positive, level);
    const rule = adaptiveStep(positive, last, view.get("omega"), view.get("k"));
    const scene = { pair, positive, level, signal, step, turn, rule, noise };
    frame = layout(chart.width, scene);
    chart.redraw(HEIGHT, () => paint(chart, frame, scene));
    grips[0].show(positive, frame.left - 80);
    grips[1].show(level, chart.width - 80);

    header.show(...story(scene));
    kept.show(fixed(signal[step], 3));
    expected.show(fixed(addNoise(positive, signal[step], 0)));
    spread.show(fixed(addNoise(0, signal[step], pair.length)));
    for (const [name, control] of Object.entries(traits)) control.show(view.get(name));
    const untouched = positive === pair.positive && level === pair.level;
    update(reset, { disabled: untouched ? "" : null });
  };
});

/** An orange handle that moves a score up and down, by pointer or by arrow keys. */
function grip(view, chart, trait, symbol, label, frame) {
  const element = html("div", { class: "fn-grip", role: "slider", tabindex: 0 });
  update(element, { "aria-label": label, "aria-orientation": "vertical" });
  let shown, offset;
  const set = (score) => {
    const [low, high] = frame().reach;
    view.set({ [trait]: Number(clamp(score, low, high).toFixed(2)) });
  };
  const height = (event) => pointIn(chart.canvas, event).y;
  draggable(element, {
    start: (event) => (offset = height(event) - frame().y(shown)),
    move: (event) => set(frame().y.invert(height(event) - offset)),
  });
  element.onkeydown = (event) => {
    if (!(event.key in NUDGES)) return;
    event.preventDefault();
    set((view.get(trait) ?? shown) + 0.1 * NUDGES[event.key]);
  };
  element.show = (score, left) => {
    shown = score;
    const [low, high] = frame().reach.map((end) => end.toFixed(2));
    update(element, { text: `${symbol} ${fixed(score)}`, "aria-valuenow": score });
    update(element, { "aria-valuemin": low, "aria-valuemax": high });
    element.style.translate = `${left}px ${frame().y(score)}px`;
  };
  return chart.stage.appendChild(element);
}

function story({ positive, level, signal, turn, rule }) {
  if (turn === 0)
    return ["The positive is already at or under μ−.", `The rule picks step ${rule}.`];
  if (turn < 0) {
    const end = fixed(addNoise(positive, signal.at(-1), 0));
    const why = level > 0 ? `This schedule ends at a score of ${end}` : "It only sinks towards 0";
    return ["The curve never crosses μ−.", `${why}. The rule picks step ${rule} anyway.`];
  }
  const apart = `${counted(Math.abs(rule - turn), "step")} ${rule > turn ? "later" : "earlier"}`;
  const gap = rule === turn ? "the same" : apart;
  return [`In theory the positive turns at step ${turn}.`, `The rule picks step ${rule}: ${gap}.`];
}
