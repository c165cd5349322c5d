// The code tree: a list of tokens per step, and below them the items under the chosen prefix.

import { button, row, spacer } from "../shared/controls.js";
import { html, update } from "../shared/dom.js";
import { clamp, counted, grouped, percent } from "../shared/numbers.js";
import { defineWidget } from "../shared/view.js";
import { Branch } from "./branches.js";

const SERIES = ["blue", "amber", "green", "purple", "red", "teal"];
const [MOST_TOKENS, MOST_ITEMS] = [1024, 200];

export default defineWidget("code-tree", (view) => {
  const { tokens, labels } = view.data("_codes");
  const { numbers: categories, names: categoryNames } = {
    ...view.data("_categories"),
    ...view.data("_live_categories"),
  };
  const root = Branch.root({ tokens, categories });
  const choose = (prefix) => view.set({ prefix });
  const codeOf = (item) => tokens.map((step) => step[item]);
  const nameOf = (item) => view.get("_item_names")[item] || `Item ${item}`;
  const groupOf = (item) => categoryNames[categories[item]] || (labels[tokens[0][item]] ?? "");
  const ink = (category) =>
    `var(--rs-${((categoryNames[category] || categoryNames.length === 1) && SERIES[category]) || "muted"})`;
  const swatch = (category) =>
    html("i", { class: "ct-swatch", style: `background: ${ink(category)}` });

  const [result, reason] = [
    html("strong", { class: "rs-ellipsis" }),
    html("span", { class: "rs-muted rs-ellipsis" }),
  ];
  const up = button("Up", () => choose(view.get("prefix").slice(0, -1)));
  const search = html("input", {
    type: "search",
    placeholder: "Find an item",
    "aria-label": "Find an item",
  });
  search.oninput = () => view.redraw();
  const columns = tokens.map((_, d) => column(d));
  const caption = html("span", { class: "rs-ellipsis ct-caption" });
  const list = html("div", { class: "ct-items" });
  const key = categoryNames
    .slice(0, SERIES.length)
    .map((name, i) => (name ? html("span", {}, swatch(i), name) : null));
  view.root.append(
    row(html("div", { class: "ct-story", role: "status" }, result, reason), up),
    html(
      "div",
      { class: "ct-columns" },
      columns.map(({ element }) => element),
    ),
    row(caption, spacer(), search),
    list,
    html("div", { class: "ct-key" }, key),
  );

  function option(branch, largest) {
    const { items, mix, prefix } = branch;
    const label = prefix.length === 1 && labels[prefix[0]];
    const parts = mix.map(([category, { length }]) =>
      html("i", { style: `flex: ${length}; background: ${ink(category)}` }),
    );
    const element = html(
      "div",
      { role: "option", title: makeUp(branch), onclick: () => choose(prefix) },
      html("b", {}, String(prefix.at(-1))),
      html("span", { class: "rs-ellipsis" }, label || categoryNames[mix[0][0]]),
      html("span", { class: "rs-muted" }, grouped(items.length)),
      html("span", { class: "ct-bar", style: `width: ${(100 * items.length) / largest}%` }, parts),
    );
    return Object.assign(element, { branch });
  }

  function column(d) {
    const note = html("span", { class: "rs-muted" });
    const box = html("div", {
      role: "listbox",
      tabindex: -1,
      "aria-label": `Tokens of step ${d + 1}`,
    });
    const element = html(
      "div",
      { class: "ct-column" },
      html("div", { class: "rs-ellipsis" }, html("b", {}, `Step ${d + 1} `), note),
      box,
    );
    let parent, chosen;

    box.onkeydown = (event) => {
      const stride = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 }[event.key];
      if (!parent) return;
      const { children } = parent;
      if (stride)
        choose(children[clamp(children.indexOf(chosen) + stride, 0, children.length - 1)].prefix);
      else if (event.key === "ArrowRight" && chosen?.children.length)
        moveTo(d + 1, chosen.children[0]);
      else if (event.key === "ArrowLeft") moveTo(d - 1, parent);
      else return;
      event.preventDefault();
    };

    function show(newParent, newChosen) {
      const children = newParent?.children ?? [];
      const listed = () => [...box.children].find((each) => each.branch === newChosen);
      if (newParent !== parent || (newChosen && !listed())) {
        const shown = children.filter((child, i) => i < MOST_TOKENS || child === newChosen);
        box.replaceChildren(...shown.map((child) => option(child, children[0].items.length)));
        box.scrollTop = 0;
      }
      for (const each of box.children) update(each, { "aria-selected": each.branch === newChosen });
      if (newChosen && newChosen !== chosen) {
        const { offsetTop, offsetHeight } = listed();
        box.scrollTop = clamp(
          box.scrollTop,
          offsetTop + offsetHeight - box.clientHeight,
          offsetTop,
        );
      }
      [parent, chosen] = [newParent, newChosen];
      const part = children.length > MOST_TOKENS ? `${grouped(MOST_TOKENS)} of ` : "";
      update(note, { text: parent ? part + counted(children.length, "token") : "" });
      update(box, { tabindex: parent ? 0 : -1, "data-hint": `Choose a token at step ${d}` });
    }
    return { element, box, show };
  }

  function moveTo(d, branch) {
    choose(branch.prefix);
    columns[d]?.box.focus();
  }

  function makeUp({ mix, items }) {
    const named = mix.filter(([category]) => categoryNames[category]).slice(0, 3);
    return named
      .map(
        ([category, { length }]) => `${percent(length / items.length)} ${categoryNames[category]}`,
      )
      .join(", ");
  }

  // The shared part of each code is in bold. Pressing an item walks down to it.
  function entry(item, shared) {
    const code = codeOf(item);
    const walk = () => {
      search.value = "";
      choose(code);
      columns.at(-1).box.focus();
      view.redraw();
    };
    const category = categoryNames[categories[item]];
    return html(
      "button",
      { type: "button", onclick: walk, title: nameOf(item) },
      html(
        "span",
        { class: "ct-code" },
        code.map((token, d) => html(d < shared ? "b" : "span", {}, String(token))),
      ),
      html("span", { class: "rs-ellipsis" }, nameOf(item)),
      category
        ? html("span", { class: "rs-muted rs-ellipsis" }, swatch(categories[item]), category)
        : null,
    );
  }

  let [shownBranch, shownQuery] = [];
  return () => {
    const trail = root.trail(view.get("prefix"));
    const [branch, query] = [trail.at(-1), search.value.trim().toLowerCase()];
    if (branch === shownBranch && query === shownQuery) return;
    [shownBranch, shownQuery] = [branch, query];

    const { prefix, items } = branch;
    const count = counted(items.length, "item");
    const [verb, noun] = [
      items.length > 1 ? "share" : "has",
      prefix.length < tokens.length ? "prefix" : "code",
    ];
    update(result, {
      text: prefix.length ? `${count} ${verb} the ${noun} ${prefix.join(" › ")}` : `All ${count}`,
    });
    update(reason, {
      text: makeUp(branch) || "Choose a token in each column to walk down the tree.",
    });
    update(up, { disabled: prefix.length ? null : "" });
    columns.forEach((each, d) => each.show(trail[d], trail[d + 1]));

    const matches = (item) => `${nameOf(item)} ${groupOf(item)}`.toLowerCase().includes(query);
    const found = query ? root.items.filter(matches) : items;
    const byCode = (a, b) => tokens.reduce((order, step) => order || step[a] - step[b], 0);
    const shown = found.slice(0, MOST_ITEMS).sort(byCode);
    const part = found.length > shown.length ? `${shown.length} of ` : "";
    update(caption, {
      text: `${part}${counted(found.length, "item")} ${query ? "found" : "under it"}`,
    });
    list.replaceChildren(...shown.map((item) => entry(item, query ? 0 : prefix.length)));
    list.scrollTop = 0;
  };
});
