// The rows above and below the picture: the result, the model, ready-made schedules and the code.

import { button, choice, row, select, spacer, stat } from "../shared/controls.js";
import { html, update } from "../shared/dom.js";
import { grouped } from "../shared/numbers.js";
import { python, recallText, story } from "./words.js";

export function header() {
  const [result, reason] = [html("strong"), html("span", { class: "rs-muted" })];
  const budget = stat("Prefix budget", { title: "1 + the widths of all steps but the last" });
  const recall = stat("Search Recall", { title: "The share of the exact top items that is found" });
  const sentence = html("div", { class: "st-story", role: "status" }, result, reason);
  const element = html("div", { class: "st-header" }, sentence, row(budget, recall));

  element.show = (scene) => {
    const [first, second] = story(scene);
    update(result, { text: first });
    update(reason, { text: second });
    budget.show(grouped(scene.now.budget));
    update(recall.firstChild, { text: `Search Recall@${scene.ledger.k}` });
    recall.show(recallText(scene.now));
  };
  return element;
}

export function settings(view, models) {
  const options = models.map((model) => [model, model.name]);
  const model = select("Model", options, ({ setting }) => view.set({ setting }));
  const users = html("span", { class: "rs-muted" });
  const ks = Object.keys(models[0].curves).map((k) => [Number(k), `Top ${k}`]);
  const length = choice("List length", ks, (k) => {
    const widths = view.get("widths"); // the last step must have room for the longer list
    view.set({ k, widths: widths.with(-1, Math.max(k, widths.at(-1))) });
  });

  const element = row(models.length > 1 ? model : null, ks.length > 1 ? length : null, users);
  element.show = ({ ledger }) => {
    model.show(ledger.model);
    length.show(ledger.k);
    update(users, { text: ledger.model.users });
  };
  return element;
}

export function schedules(view, presets) {
  // The last width changes nothing once the list fits, so it takes no part in the match.
  const keyOf = (widths) => String(widths.with(-1, Math.min(widths.at(-1), view.get("k"))));
  const names = Object.keys(presets);
  const named = choice(
    "Schedule",
    names.map((name) => [name, name]),
    (name) => view.set({ widths: presets[name] }),
  );
  let bestWidths;
  const best = button("Best for this budget", () => view.set({ widths: bestWidths }));

  const element = row(named, best);
  element.show = (scene) => {
    const key = keyOf(scene.now.widths);
    bestWidths = scene.best.widths;
    named.show(names.find((name) => keyOf(presets[name]) === key));
    update(best, {
      "aria-pressed": keyOf(bestWidths) === key,
      title: `Tuned on ${scene.ledger.model.tunedOn}`,
    });
  };
  return element;
}

export function footer(view) {
  const code = html("code", { class: "st-code rs-ellipsis" });
  let copied;
  // Unlike navigator.clipboard, this also works over plain HTTP and inside a frame.
  const copy = button("Copy as Python", () => {
    getSelection().selectAllChildren(code);
    if (!document.execCommand("copy")) return;
    getSelection().removeAllRanges();
    copied = code.textContent;
    view.redraw();
  });
  copy.classList.add("st-copy");

  const element = html("div", { class: "st-footer" }, row(code, spacer(), copy));
  element.show = ({ now, ledger }) => {
    update(code, { text: python(now, ledger.k) });
    if (copied !== code.textContent) copied = null;
    update(copy, { text: copied ? "Copied" : "Copy as Python" });
  };
  return element;
}
