// The negative picker: controls and words. Python has counted everything that is shown.

import { Chart, controls, heading, numbered, STAGES } from "../shared/chart.js";
import { choice, select, slider, spacer, stat } from "../shared/controls.js";
import { html, pointIn, update } from "../shared/dom.js";
import { counted, fixed, grouped, sum } from "../shared/numbers.js";
import { defineWidget } from "../shared/view.js";
import { HEIGHT, paintCrowd, paintEveryone, paintUser, scoreScale } from "./paint.js";

const HABITS = {
  uniform: () => "Uniform takes any unseen item.",
  dns: (size) => `DNS keeps the hardest of ${counted(size, "candidate")}.`,
  mixgcf: (size) => `MixGCF blends the positive into the hardest of ${size}.`,
  ahns: (size) => `AHNS keeps the nearest to its aim, of ${size}.`,
};

export default defineWidget("negative-picker", (view) => {
  const { stages, samplers, candidates } = view.data("_data");
  const [weight, mistakes] = [stat("Gradient weight"), stat("Held-out picks")];
  const header = heading(weight, mistakes);
  const sampler = choice("Sampler", samplers, (sampler) => view.set({ sampler }));
  const pool = slider("Candidates", {
    min: 0,
    max: candidates.length - 1,
    format: (place) => String(candidates[place]),
    onInput: (place) => view.set({ candidates: candidates[place] }),
  });
  const stage = choice("Model", STAGES, (stage) => view.set({ stage }));
  const user = select("User", numbered(stages.trained.users.length), (user) => view.set({ user }));
  const source = html("span", { class: "rs-source" }, "LightGCN on Amazon Beauty");

  // The catalogue's thousands of dots lie on a layer of their own, which a drag leaves alone.
  const crowd = new Chart(view, "A dot for each item of the catalogue, placed by its score");
  const chart = new Chart(view, "The sampler's picks by score, and their gradient weights");
  chart.stage.prepend(html("div", { class: "np-crowd" }, crowd.element));
  const below = controls(stage, user, spacer(), source);
  view.root.append(header, controls(sampler, pool), chart.element, below);

  let scene, crowdKey;
  chart.canvas.onpointerleave = () => view.hideTooltip();
  chart.canvas.onpointermove = (event) => {
    const score = scoreScale(chart, scene.user).invert(pointIn(chart.canvas, event).x);
    const bin = scene.user.edges.findIndex((edge) => edge > score) - 1;
    if (bin < 0) view.hideTooltip();
    else view.showTooltip(event, describeBin(scene, bin));
  };

  return () => {
    const name = view.get("sampler");
    const place = candidates.indexOf(view.get("candidates"));
    const first = samplers.findIndex(([key]) => key === name) * candidates.length;
    const everyone = stages[view.get("stage")];
    const own = everyone.users[view.get("user")];
    const bins = own.items.length;
    const slice = (counts) => counts.subarray((first + place) * bins, (first + place + 1) * bins);
    const [picks, falsePicks] = [slice(own.picks), slice(own.falsePicks)];
    scene = { user: own, everyone, candidates, first, place, picks, falsePicks };

    const key = [view.get("stage"), view.get("user"), chart.width, view.color("muted")].join();
    if (key !== crowdKey) crowd.redraw(HEIGHT, () => paintCrowd(crowd, own));
    crowdKey = key;
    chart.redraw(HEIGHT, () => {
      paintUser(chart, scene);
      paintEveryone(chart, scene);
    });

    const [mean, wrong] = [own.weights[first + place], sum(falsePicks)];
    const times = mean / own.weights[0];
    const lesson = first
      ? `Its picks teach ${fixed(times, times < 10 ? 1 : 0)} times as much as uniform ones.`
      : "It looks at no scores, so its picks land where the crowd is.";
    const note = name === "mixgcf" ? " Only layer 0 is counted." : "";
    header.show(HABITS[name](candidates[place]), lesson + note);
    weight.show(fixed(mean, 3));
    mistakes.show(`${wrong} of ${grouped(sum(picks))}`);
    sampler.show(name);
    pool.show(place);
    update(pool.input, { disabled: first ? null : "" });
    update(pool, { title: first ? null : "Uniform sampling has no candidates to choose from" });
    stage.show(view.get("stage"));
    user.show(view.get("user"));
  };
});

function describeBin({ user, picks, falsePicks }, bin) {
  return [
    html("strong", {}, `Scores ${fixed(user.edges[bin])} to ${fixed(user.edges[bin + 1])}`),
    `${counted(user.items[bin], "item")}, ${counted(picks[bin], "pick")}`,
    `Picks that are held-out positives: ${falsePicks[bin]}`,
    `Gradient weight ${fixed(user.curve[bin], 3)}`,
  ];
}
