// Native controls in the course's style. Each returns its element; those that hold a value
// have `.show(value)`, to be called from `draw`.

import { html, update } from "./dom.js";

export const row = (...children) => html("div", { class: "rs-row" }, ...children);

/** Pushes what follows it in a row to the right. */
export const spacer = () => html("span", { class: "rs-spacer" });

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", class: "rs-button", onclick, ...attributes }, label);

export function checkbox(label, onChange, attributes = {}) {
  const input = html("input", { type: "checkbox", onchange: () => onChange(input.checked) });
  const element = html("label", { class: "rs-field", ...attributes }, input, label);
  element.show = (checked) => (input.checked = checked);
  return element;
}

/** Joined buttons, at most one of them pressed. `options` is a list of [value, text]. */
export function choice(label, options, onChoose) {
  const buttons = options.map(([value, text]) => button(text, () => onChoose(value)));
  const group = { class: "rs-choice", role: "group", "aria-label": label };
  const element = html("div", group, buttons);
  element.show = (chosen) =>
    options.forEach(([value], i) => update(buttons[i], { "aria-pressed": value === chosen }));
  return element;
}

/** A drop-down list. `options` is a list of [value, text]. */
export function select(label, options, onChoose) {
  const onchange = () => onChoose(options[list.selectedIndex][0]);
  const entries = options.map(([, text]) => html("option", {}, text));
  const list = html("select", { "aria-label": label, onchange }, entries);
  const element = html("label", { class: "rs-field" }, label, list);
  element.show = (chosen) => {
    const index = options.findIndex(([value]) => value === chosen);
    if (list.selectedIndex !== index) list.selectedIndex = index;
  };
  return element;
}

/** `onInput(value)` runs all through a drag; `onStart()` runs before a drag or a key press. */
export function slider(label, { min, max, step = 1, format = String, onInput, onStart }) {
  const input = html("input", { type: "range", min, max, step, "aria-label": label });
  update(input, {
    oninput: () => onInput(input.valueAsNumber),
    onpointerdown: () => void onStart?.(),
    onkeydown: () => void onStart?.(),
  });
  const readout = html("span", { class: "rs-readout" });
  const element = html("label", { class: "rs-field rs-slider" }, label, input, readout);
  element.input = input;
  element.show = (value) => {
    input.value = value;
    update(input, { "aria-valuetext": format(value) });
    update(readout, { text: format(value) });
  };
  return element;
}

/** A headline figure under its name. */
export function stat(label, attributes = {}) {
  const value = html("strong", {}, "–");
  const element = html("div", { class: "rs-stat", ...attributes }, html("span", {}, label), value);
  element.show = (text) => update(value, { text });
  return element;
}
