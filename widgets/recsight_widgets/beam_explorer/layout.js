// Where things go. All columns share one rank axis, so the cut lines draw the schedule's shape.

import { clamp } from "../shared/numbers.js";

const TOP = 42; // room for the column headings
const ROW = 38; // of a named node
const AXIS = 34;
const MIN_PITCH = 72;
// Ranks are spaced evenly up to about here and logarithmically beyond, so that the first ten
// stay apart while hundreds fit below them.
const KNEE = 5;

/** `rows` ranks are drawn. In a `roomy` tree every node fits, with its name. */
export function layout({ room, depth, rows, k, roomy }) {
  const list = clamp(Math.round(room * 0.27), 150, 300);
  const lead = roomy ? 0.25 : 0.45; // the root's share of a column
  const pitch = Math.max(MIN_PITCH, (room - list - AXIS - 8) / (depth + lead));
  const left = (d) => Math.round(AXIS + 8 + pitch * (lead + d));
  const span = roomy ? Math.max(rows, Math.min(k, 10), 4) * ROW : 384;
  const tail = roomy ? 12 : 34;

  const warp = roomy ? (rank) => rank : (rank) => Math.log1p(rank / KNEE);
  const unwarp = roomy ? (value) => value : (value) => Math.expm1(value) * KNEE;
  const extent = roomy ? rows * ROW : span;
  const edge = (rank) => TOP + (extent * warp(Math.min(rank, rows))) / warp(rows);
  const bottom = TOP + span;
  const listRow = Math.min(roomy ? ROW : 44, (span + tail) / k);

  return {
    roomy,
    rows,
    pitch,
    left,
    band: Math.round(pitch * (roomy ? 0.64 : 0.5)),
    axis: AXIS,
    top: TOP,
    bottom,
    width: left(depth) + list,
    height: bottom + tail,
    root: { x: AXIS + 8, y: TOP + extent * 0.2 },
    list: { left: left(depth), width: list, row: listRow },
    listY: (leaf) => TOP + (leaf + 0.5) * listRow,
    /** The line under a rank: where a beam of that width cuts. */
    edge,
    /** The middle of a rank's row. Ranks past the axis share the tail. */
    middle: (rank) => (rank > rows ? bottom + 6 : (edge(rank - 1) + edge(rank)) / 2),
    /** The inverse of `edge`, unrounded. */
    rankAt: (y) => unwarp((clamp(y - TOP, 0, extent) / extent) * warp(rows)),
  };
}

/** The ranks to label on the axis. */
export function ticks({ rows, roomy, middle }) {
  if (roomy) return Array.from({ length: rows }, (_, i) => i + 1);
  const clearOfEnd = (rank) => middle(rows) - middle(rank) > 16;
  return [...[1, 5, 10, 20, 50, 100, 200, 500].filter(clearOfEnd), rows];
}
