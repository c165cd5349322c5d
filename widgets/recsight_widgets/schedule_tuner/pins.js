// Schedules that the reader has pinned. They are replayed anew for each model and K.

import { button } from "../shared/controls.js";
import { html, update } from "../shared/dom.js";
import { grouped } from "../shared/numbers.js";
import { recallText } from "./words.js";

export function pinboard(view, names) {
  const add = button("+ Pin this schedule", () => {
    const [pins, widths] = [view.get("pins"), view.get("widths")];
    if (!pins.map(String).includes(String(widths))) view.set({ pins: [...pins, widths] });
  });
  add.classList.add("st-add");
  const cards = names.map((name, i) => card(view, name, i, add));
  const element = html(
    "div",
    { class: "st-pins", role: "group", "aria-label": "Pins" },
    cards,
    add,
  );

  element.show = ({ pins, now }) => {
    cards.forEach((each, i) => each.show(pins[i], now));
    const pinned = pins.some(({ widths }) => String(widths) === String(now.widths));
    update(add, { hidden: pins.length === names.length ? "" : null, "aria-disabled": pinned });
  };
  return element;
}

function card(view, name, i, add) {
  const [widths, result] = [html("span"), html("small")];
  for (const line of [widths, result]) line.classList.add("rs-ellipsis");
  const restore = html(
    "button",
    { type: "button", onclick: () => view.set({ widths: view.get("pins")[i] }) },
    html("b", {}, name),
    widths,
    result,
  );
  const unpin = () => {
    view.set({ pins: view.get("pins").toSpliced(i, 1) });
    add.hidden = false;
    add.focus(); // this card may be about to vanish
  };
  const label = `Unpin ${name}`;
  const remove = html("button", { type: "button", "aria-label": label, onclick: unpin }, "×");
  const element = html("div", { class: "st-pin" }, restore, remove);

  element.show = (pin, now) => {
    element.hidden = !pin;
    if (!pin) return;
    update(element, { "data-current": String(pin.widths) === String(now.widths) ? "" : null });
    update(widths, { text: pin.widths.join(", ") });
    update(result, { text: `${recallText(pin)} · budget ${grouped(pin.budget)}` });
  };
  return element;
}
