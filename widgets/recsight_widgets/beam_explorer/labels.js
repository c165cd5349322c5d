// The text around the canvas: rank axis, column headings, lost marks and the exact top-k list.

import { html, update } from "../shared/dom.js";
import { counted, grouped } from "../shared/numbers.js";
import { ticks } from "./layout.js";
import { fate } from "./words.js";

const MARK = 20; // the height of a lost mark, with its gap

/** A layer that keeps its elements from frame to frame, so that focus and hover last. */
function layer(stage, make) {
  const element = stage.appendChild(html("div"));
  return (entries, fill = update) => {
    while (element.children.length > entries.length) element.lastChild.remove();
    entries.forEach((entry, i) => fill(element.children[i] ?? element.appendChild(make(i)), entry));
  };
}

const at = (x, y, width) => `translate: ${x}px ${y}px;${width ? ` width: ${width}px` : ""}`;

/** `onItem(leaf, element)` is called as the pointer or focus enters a list row, and with null after. */
export function labels(stage, onItem) {
  const texts = layer(stage, () => html("div"));
  const marks = layer(stage, () => html("div", { class: "be-mark" }));
  const items = layer(stage, (leaf) => {
    const enter = (event) => onItem(leaf, event.currentTarget);
    const leave = () => onItem(null);
    const events = { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
    const parts = [
      html("b", {}, String(leaf + 1)),
      html("span", { class: "rs-ellipsis" }),
      html("small"),
    ];
    return html("div", { class: "be-item", tabindex: 0, ...events }, parts);
  });

  return (scene) => {
    const { frame, search, tree, names } = scene;
    texts([...axis(frame), ...headings(scene)]);
    marks(frame.roomy ? [] : search.columns.flatMap((_, d) => lostMarks(scene, d)));
    items(search.traces, (row, trace) => {
      const { left, width, row: height } = frame.list;
      update(row, {
        style: `${at(left, frame.listY(trace.leaf) - height / 2, width)}; height: ${height}px`,
        "data-fate": trace.fell ? "lost" : search.done ? "found" : "open",
        "data-tight": height < 32 ? "" : null,
      });
      update(row.children[1], { text: names.item(tree, trace.leaf) });
      update(row.children[2], { text: fate(trace, search.done) });
    });
  };
}

function axis(frame) {
  const tick = (text, y) => ({ class: "be-tick", text, style: at(0, y, frame.axis - 4) });
  return [
    tick("rank", frame.top - 13),
    ...ticks(frame).map((rank) => tick(rank, frame.middle(rank))),
  ];
}

function headings({ frame, search, motion }) {
  const pair = (x, width, title, note) => [
    { class: "be-title", text: title, style: at(x, 2, width) },
    { class: "be-note", text: note, style: at(x, 21, width) },
  ];
  const steps = search.columns.flatMap(({ candidates: { length } }, d) => {
    const count =
      frame.pitch > 112
        ? counted(length, "candidate")
        : `${grouped(length)} ${frame.pitch > 84 ? "scored" : "in all"}`;
    const heading = pair(
      frame.left(d),
      frame.pitch,
      `Step ${d + 1}`,
      d < search.scored ? count : "",
    );
    const gripInTail = frame.bottom - motion.cuts[d] < 6;
    if (d >= search.scored || length <= frame.rows || gripInTail) return heading;
    const text = `+${grouped(length - frame.rows)}${frame.band > 70 ? " more" : ""}`;
    return [
      ...heading,
      { class: "be-note", text, style: at(frame.left(d) + 2, frame.height - 17) },
    ];
  });
  const { left, width } = frame.list;
  const title = `Exact top ${search.traces.length}`;
  return [...steps, ...pair(left, width, title, "with no pruning at all")];
}

// Marks keep clear of the cut line and of each other. If room runs out, the last one counts the rest.
function lostMarks({ frame, motion }, d) {
  const lost = [...motion.sprites[d].values()].filter(({ to }) => to.role === "lost");
  lost.sort((a, b) => a.to.rank - b.to.rank);
  const [first, last] = [motion.cuts[d] + MARK + 13, frame.bottom + 6];
  const room = Math.max(0, Math.floor((last - first) / MARK) + 1);
  const shown = lost.slice(0, room);
  let above = first - MARK;
  return shown.map(({ y, to }, i) => {
    above = Math.min(Math.max(y, above + MARK), last - (shown.length - 1 - i) * MARK);
    const rest = i === room - 1 ? lost.length - room : 0;
    const words =
      frame.pitch > 140 ? `${listed(to.leaves)} at rank ` : frame.pitch > 96 ? "rank " : "";
    const text = rest ? `${rest + 1} more` : words + grouped(to.rank);
    return { text, style: at(frame.left(d) + 10, above) };
  });
}

function listed(leaves) {
  return leaves.length > 2
    ? `${leaves.length} items`
    : leaves.map((leaf) => `#${leaf + 1}`).join(" ");
}
