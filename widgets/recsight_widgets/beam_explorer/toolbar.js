// The rows above and below the picture: the result, schedules, users, playback and the key.

import { budgetOf } from "../shared/budget.js";
import { button, checkbox, choice, row, select, spacer, stat } from "../shared/controls.js";
import { html, update } from "../shared/dom.js";
import { fixed, grouped } from "../shared/numbers.js";
import { story } from "./words.js";

const STEP_TIME = 1900; // ms

export function header(view, replay) {
  const [result, reason] = [html("strong"), html("span", { class: "rs-muted" })];
  const budget = stat("Prefix budget", { title: "1 + the widths of all steps but the last" });
  const recall = stat("Search Recall", { title: "The share of the exact top items that is found" });
  const overall =
    replay.users > 1
      ? stat(`These ${grouped(replay.users)} users`, { title: "Their Search Recall together" })
      : null;
  const sentence = html("div", { class: "be-story", role: "status" }, result, reason);
  const element = html("div", { class: "be-header" }, sentence, row(budget, recall, overall));

  element.show = (search) => {
    const widths = view.get("widths");
    const [first, second] = story(search);
    update(result, { text: first });
    update(reason, { text: second });
    budget.show(grouped(budgetOf(widths)));
    const share = 1 - search.lost.length / search.traces.length;
    recall.show(`${search.done ? "" : "≤ "}${fixed(share)}`);
    overall?.show(fixed(replay.outcome(widths, view.get("k")).searchRecall, 3));
  };
  return element;
}

export function settings(view, replay) {
  const schedules = Object.entries(view.get("_presets"));
  const options = schedules.map(([name, widths]) => [String(widths), name]);
  const presets = choice("Schedule", options, (widths) => {
    view.set({ widths: widths.split(",").map(Number) });
  });
  const title = "Width that one step gains comes from the others. The last step costs nothing.";
  const lock = checkbox("Lock budget", (locked) => view.set({ locked }), { title });

  const everyone = Array.from({ length: replay.users }, (_, user) => user);
  const users = select(
    "User",
    everyone.map((user) => [user, String(user)]),
    (user) => view.set({ user }),
  );
  const nextLoser = () => {
    const inTurn = everyone.map((i) => (view.get("user") + 1 + i) % replay.users).slice(0, -1);
    return inTurn.find((user) => replay.lost(user, view.get("widths"), view.get("k")) > 0);
  };
  const find = button("Show one that loses", () => view.set({ user: nextLoser() }));

  const element = row(presets, replay.depth > 2 ? lock : null, spacer());
  if (replay.users > 1) element.append(row(users, find));
  element.show = () => {
    presets.show(String(view.get("widths")));
    lock.show(view.get("locked"));
    users.show(view.get("user"));
    const none = nextLoser() === undefined;
    const why = none ? "No other user loses anything with these widths" : null;
    update(find, { disabled: none ? "" : null, title: why });
  };
  return element;
}

export function footer(view, depth, roomy) {
  let cancel = null;
  const pause = () => {
    cancel?.();
    cancel = null;
    view.redraw();
  };
  const forward = () => {
    view.set({ step: (view.get("step") + 1) % (depth + 1) });
    if (view.get("step") === depth) pause();
  };
  const start = () => {
    if (view.get("step") === depth) view.set({ step: 0 });
    else forward();
    if (view.get("step") < depth) cancel = view.every(STEP_TIME, forward);
  };
  const byHand = (action) => () => {
    pause();
    action();
  };
  const play = button("Play", () => (cancel ? pause() : start()), { class: "rs-button be-play" });
  const back = button(
    "Back",
    byHand(() => view.set({ step: Math.max(0, view.get("step") - 1) })),
  );
  const step = button("Step", byHand(forward));

  const nodes = roomy
    ? { "kept-box": "kept", "pruned-box": "pruned", "unseen-box": "never scored" }
    : { kept: "kept prefix", pruned: "pruned" };
  const entries = { ...nodes, found: "top item", lost: "lost top item" };
  const key = Object.entries(entries).map(([name, text]) =>
    html("span", { class: "be-key" }, html("i", { "data-key": name }), text),
  );
  const measure = roomy ? "number: probability" : "bar length: score";
  const element = row(
    play,
    back,
    step,
    spacer(),
    row(key, html("span", { class: "be-key" }, measure)),
  );
  element.show = () => update(play, { text: cancel ? "Pause" : "Play" });
  return element;
}
