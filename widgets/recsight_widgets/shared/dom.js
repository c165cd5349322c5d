// Small helpers for building and updating elements. Text is always set as text, never as markup.

/** html("p", { class: "note", onclick }, "text", child). Children that are null are skipped. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  element.append(...children.flat().filter((child) => child != null));
  return update(element, attributes);
}

/** Set attributes, touching only those that differ. `text` is the content; null removes. */
export function update(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "text") {
      if (element.textContent !== String(value)) element.textContent = value;
    } else if (value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

/** Where a pointer event is, in CSS pixels from the element's corner, at any zoom. */
export function pointIn(element, event) {
  const box = element.getBoundingClientRect();
  const zoom = box.width / (element.offsetWidth || element.clientWidth || box.width);
  return { x: (event.clientX - box.left) / zoom, y: (event.clientY - box.top) / zoom };
}

/** Follow a mouse, pen or finger from press to release, also outside the element. */
export function draggable(element, { start, move, end }) {
  element.style.touchAction = "none";
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    start?.(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
  element.addEventListener("lostpointercapture", (event) => end?.(event));
}

/** Size a canvas for the screen's pixel density, clear it, and return its context. */
export function clearCanvas(canvas, width, height) {
  const density = devicePixelRatio * (canvas.currentCSSZoom ?? 1);
  update(canvas, { width: Math.round(width * density), height: Math.round(height * density) });
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(density, density);
  return context;
}
