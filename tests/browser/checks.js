// Measurements of a rendered widget, run in the page by harness.py.

function visibleTexts(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const text = walker.currentNode.data.trim();
    const range = new Range();
    range.selectNode(walker.currentNode);
    const box = range.getBoundingClientRect();
    const shown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (text && shown && box.width > 0) texts.push({ element, text, box, range });
  }
  return texts;
}

function lineage(element, root) {
  return element === root ? [root] : [element, ...lineage(element.parentElement, root)];
}

// Painting colours on one pixel blends them, and reads every CSS notation.
const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

function paintedLuminance(color, opacity = 1) {
  Object.assign(pixel, { fillStyle: color, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
  const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data]
    .map((byte) => byte / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function lowContrast(root) {
  return visibleTexts(root).flatMap(({ element, text }) => {
    const styles = lineage(element, root).map((each) => getComputedStyle(each));
    const behind = styles.toReversed().map((style) => paintedLuminance(style.backgroundColor));
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const ink = element instanceof SVGElement ? styles[0].fill : styles[0].color;
    const [dark, light] = [behind.at(-1), paintedLuminance(ink, opacity)].sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    return ratio < 4.5 ? [`${text} (${ratio.toFixed(2)})`] : [];
  });
}

function clipped(root) {
  const controls = [...root.querySelectorAll("button, input, select")]
    .filter((element) => element.checkVisibility())
    .map((element) => ({ element, text: element.outerHTML, box: element.getBoundingClientRect() }));
  const isCut = ({ element, box }) => {
    for (const frame of lineage(element, root)) {
      const style = getComputedStyle(frame);
      if (style.textOverflow === "ellipsis" || /auto|scroll/.test(style.overflow)) return false;
      if (style.overflow === "visible" && frame !== root) continue;
      const { left, right, top, bottom } = frame.getBoundingClientRect();
      const beyond = [left - box.left, box.right - right, top - box.top, box.bottom - bottom];
      if (Math.max(...beyond) > 1) return true;
    }
    return false;
  };
  return [...visibleTexts(root), ...controls].filter(isCut).map(({ text }) => text);
}

function overlapping(root) {
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const lines = visibleTexts(root)
    .filter(({ element }) => !element.closest(".rs-tooltip"))
    .flatMap(({ element, text, range }) => {
      const frames = lineage(element, root)
        .filter((frame) => getComputedStyle(frame).overflow !== "visible")
        .map((frame) => frame.getBoundingClientRect());
      return [...range.getClientRects()].map((box) => ({
        range,
        text,
        box: frames.reduce(shared, box),
      }));
    });
  return lines.flatMap((a, i) =>
    lines.slice(0, i).flatMap((b) => {
      const { left, right, top, bottom } = shared(a.box, b.box);
      const collide = a.range !== b.range && right - left > 1 && bottom - top > 3;
      return collide ? [`${b.text} / ${a.text}`] : [];
    }),
  );
}
