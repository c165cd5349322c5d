// Each widget's frame takes its height, and replaces its picture, once the widget is drawn.

function adopt(frame) {
  const page = frame.contentDocument;
  const widget = page?.querySelector("main > [data-settled]");
  if (!widget) return setTimeout(adopt, 50, frame);
  page.documentElement.style.overflow = "hidden";
  widget.parentElement.style.padding = 0;
  const fit = () => (frame.style.height = `${widget.offsetHeight + 1}px`);
  new frame.contentWindow.ResizeObserver(fit).observe(widget);
  fit();
  frame.previousElementSibling.classList.add("replaced");
}

document.querySelectorAll("iframe").forEach(adopt);
