// Steps a widget through its scenes. The address holds the scene, and whatever differs from it.

const find = (selector) => document.querySelector(selector);
const { scenes, choices } = JSON.parse(find("#scenes").textContent);
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }; // clickers send the pages
const NARROWEST = 900; // widgets are laid out at least this wide where there is room, then enlarged

while (!window.removeView) await new Promise((resume) => setTimeout(resume, 10));
const { model } = window;
const [stage, widget] = [find("main"), find("main > .rs")];
let at = 0;
let writing;

function show(index, changes = {}) {
  at = Math.max(0, Math.min(index, scenes.length - 1));
  const { name, caption, state } = scenes[at];
  for (const trait in state) {
    model.set(trait, fits(trait, changes[trait], state[trait]) ? changes[trait] : state[trait]);
  }
  find("header h1").textContent = name;
  find("header p").textContent = caption;
  find("#count").textContent = `${at + 1} / ${scenes.length}`;
  find("#back").disabled = at === 0;
  find("#forward").disabled = at === scenes.length - 1;
  writeAddress();
}

// A mistyped address must not draw nonsense, such as the losses of a user who doesn't exist.
function fits(trait, value, usual) {
  if (trait in choices) return choices[trait].includes(value);
  if (trait === "widths") {
    const isWidth = (width) => Number.isInteger(width) && width > 0;
    return Array.isArray(value) && value.length === usual.length && value.every(isWidth);
  }
  if (usual === null || typeof usual === "number") return value === null || Number.isFinite(value);
  return value?.constructor === usual.constructor;
}

function writeAddress() {
  const parts = [`scene=${at + 1}`];
  for (const [trait, value] of Object.entries(scenes[at].state)) {
    const now = JSON.stringify(model.get(trait));
    if (now !== JSON.stringify(value)) parts.push(`${trait}=${now}`);
  }
  history.replaceState(null, "", `#${parts.join("&")}`);
}

function readAddress(url) {
  const address = new URLSearchParams(new URL(url).hash.slice(1));
  const changes = {};
  for (const [trait, text] of address) {
    try {
      changes[trait] = JSON.parse(text);
    } catch {
      // A value that was cut short in copying: the scene's own stands.
    }
  }
  show((parseInt(address.get("scene")) || 1) - 1, changes);
}

function fit() {
  const { offsetWidth: width, offsetHeight: height } = stage;
  const resize = (zoom) => Object.assign(widget.style, { zoom, width: `${(width - 2) / zoom}px` });
  resize(Math.max(1, width / NARROWEST));
  resize(Math.max(0.7, Math.min(widget.style.zoom, (height - 4) / widget.offsetHeight)));
}

model.on("change", () => {
  clearTimeout(writing); // browsers limit how often the address may change
  writing = setTimeout(writeAddress, 150);
});
find("#back").onclick = () => show(at - 1);
find("#forward").onclick = () => show(at + 1);
addEventListener("hashchange", ({ newURL }) => readAddress(newURL));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  const taken = event.defaultPrevented || event.target.matches("select, input:not([type=checkbox])");
  if (taken || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in STEPS) {
    event.preventDefault();
    show(at + STEPS[event.key]);
  } else if (event.key.toLowerCase() === "f") {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }
});
// If it names something else that the widget can't draw, start its scene afresh.
addEventListener("error", ({ message }) => {
  if (message.includes("ResizeObserver") || !location.hash.includes("&")) return;
  show(at);
  location.reload();
});

readAddress(location.href);
while (!widget.hasAttribute("data-settled")) await new Promise(requestAnimationFrame);
new ResizeObserver(() => requestAnimationFrame(fit)).observe(stage, { box: "border-box" });
