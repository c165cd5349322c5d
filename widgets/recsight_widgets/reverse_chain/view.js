// The reverse chain: controls and words. Every state was recorded, so nothing is computed here.

import { Chart, controls, heading, numbered, player } from "../shared/chart.js";
import { choice, select, slider, spacer, stat } from "../shared/controls.js";
import { draggable, html, pointIn } from "../shared/dom.js";
import { clamp, fixed } from "../shared/numbers.js";
import { defineWidget } from "../shared/view.js";
import { HEIGHT, paintChain, paintState, stepScale } from "./paint.js";

const PLAY_TIME = 5000; // ms

export default defineWidget("reverse-chain", (view) => {
  const { pairs, shares, kinds } = view.data("_data");
  const last = pairs[0].scores.length - 1;
  const present = () => pairs[view.get("pair")];

  const [score, length] = [stat("Score"), stat("Length")];
  const header = heading(score, length);
  const play = player(view, last, 0, PLAY_TIME);
  const goTo = (step) => {
    play.pause();
    view.set({ step });
  };
  const traits = {
    pair: select("Pair", numbered(pairs.length), (pair) => view.set({ pair })),
    epoch: slider("Histogram's epoch", {
      min: 1,
      max: shares.length,
      onInput: (epoch) => view.set({ epoch }),
    }),
  };
  // It counts the steps done, so that noise is on the left, as in the chart.
  const scrubber = slider("Step t", {
    min: 0,
    max: last,
    format: (done) => String(last - done),
    onInput: (done) => goTo(last - done),
  });

  const names = Object.keys(present().stops);
  const options = names.map((name) => [name, name[0].toUpperCase() + name.slice(1)]);
  let chosen = names[0];
  const rules = choice("Go to the step of a rule", options, (name) => {
    // A rule with several steps goes to the next of them with each press.
    const stops = present().stops[(chosen = name)];
    goTo(stops.findLast((stop) => stop < view.get("step")) ?? stops.at(-1));
    view.redraw();
  });

  const chart = new Chart(
    view,
    "The chain's score by step, the rules' steps, and the present vector",
  );
  const scrub = (event) => {
    const step = stepScale(chart, last).invert(pointIn(chart.canvas, event).x);
    if (step > -1.5) goTo(clamp(Math.round(step), 0, last));
  };
  draggable(chart.canvas, { start: scrub, move: scrub });
  chart.canvas.style.touchAction = "pan-y";
  const source = html("span", { class: "rs-source" }, "GRU4Rec with ADAR on Amazon Beauty");
  view.root.append(
    header,
    controls(html("span", { class: "rs-field" }, "Go to", rules), spacer(), traits.pair),
    chart.element,
    controls(play, scrubber),
    controls(traits.epoch, source),
  );

  return () => {
    const [pair, step, epoch] = [present(), view.get("step"), view.get("epoch")];
    chart.redraw(HEIGHT, () => {
      paintChain(chart, pair, step, shares[epoch - 1], epoch);
      paintState(chart, pair, step, kinds);
    });
    const here = names.filter((name) => pair.stops[name].includes(step));
    header.show(progress(step, last), verdict(here, pair.stops.adaptive[0]));
    score.show(fixed(pair.scores[step], 1));
    length.show(fixed(pair.lengths[step], 1));
    scrubber.show(last - step);
    rules.show(here.includes(chosen) ? chosen : here[0]);
    for (const [name, control] of Object.entries(traits)) control.show(view.get(name));
  };
});

function progress(step, last) {
  if (step === last) return `Step ${step}: pure noise. The denoiser has not run yet.`;
  if (step === 0) return "Step 0: the finished vector.";
  return `Step ${step}: ${last - step} of ${last} denoising steps done.`;
}

function verdict(rules, adaptive) {
  if (!rules.length) return `The adaptive rule takes its negative at step ${adaptive}.`;
  const names = new Intl.ListFormat("en-GB").format(rules);
  return `The ${names} ${rules.length > 1 ? "rules use" : "rule uses"} the vector at this step.`;
}
