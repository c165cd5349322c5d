// Pointing at a prefix, or walking among them with the arrow keys.

import { pointIn } from "../shared/dom.js";
import { clamp } from "../shared/numbers.js";

/** Calls `onNode({ depth, node }, place)` for the node in question, and with null for none. */
export function inspect(canvas, currentScene, onNode) {
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    onNode(nearest(currentScene(), pointIn(canvas, event)), event);
  };
  canvas.onpointerleave = canvas.onblur = () => onNode(null);

  let [depth, rank] = [0, 0];
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") onNode(null);
    const { frame, search } = currentScene();
    if (!(event.key in MOVES) || search.scored === 0) return;
    event.preventDefault();
    const [right, down] = MOVES[event.key];
    depth = clamp(depth + right, 0, search.scored - 1);
    const { candidates } = search.columns[depth];
    rank = clamp(rank + down, 1, Math.min(candidates.length, frame.rows));
    const { left, top } = canvas.getBoundingClientRect();
    const place = {
      clientX: left + frame.left(depth) + frame.band,
      clientY: top + frame.middle(rank),
    };
    onNode({ depth, node: candidates[rank - 1] }, place);
  };
}

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Far down a column several prefixes share a pixel, so the traced ones attract the pointer.
function nearest({ frame, motion }, { x, y }) {
  const depth = Math.floor((x - frame.left(0) + 8) / frame.pitch);
  if (!motion.sprites[depth] || x > frame.left(depth) + frame.band + 8) return null;
  let best = { distance: 14 };
  for (const [node, { to }] of motion.sprites[depth]) {
    const distance = Math.abs(to.y - y) - (to.role && to.rank > 20 ? 4 : 0);
    if (to.alpha && distance < best.distance) best = { distance, depth, node };
  }
  return "node" in best ? best : null;
}
