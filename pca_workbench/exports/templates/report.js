const { charts, config } = JSON.parse(document.getElementById("charts").textContent);
const root = document.documentElement;
const family = getComputedStyle(document.body).fontFamily;
const PAGE_TYPE = 11;
const SLIDE_TYPE = 17;

// The figure with its lettering and its points so many times larger.
function enlarged(figure, times) {
  return JSON.parse(JSON.stringify(figure), (key, value) => {
    if (/font$|^marker$/.test(key) && typeof value?.size === "number") {
      return { ...value, size: value.size * times };
    }
    if (key === "margin") {
      return Object.fromEntries(Object.entries(value).map(([side, px]) => [side, px * times]));
    }
    return /^(xshift|yshift|standoff)$/.test(key) ? value * times : value;
  });
}

function draw(box) {
  const size = { width: box.parentNode.clientWidth, height: box.parentNode.clientHeight };
  if (!size.width) return;
  if (box.layout) {
    if (box.layout.width !== size.width || box.layout.height !== size.height) {
      Plotly.relayout(box, size);
      pcaCharts.tidy(box); // at once, since printing does not wait for the next frame
    }
    return;
  }
  const figure = charts[box.dataset.chart];
  // A long list of names has to keep a line for each.
  const lines = (figure.layout.yaxis?.ticktext?.length ?? 0) + 5;
  const type = box.closest(".slide")
    ? Math.max(9, Math.min(SLIDE_TYPE, size.height / lines / 1.3))
    : PAGE_TYPE;
  const { data, layout } = enlarged(figure, Math.max(1, type / 12));
  const page = { font: { family, size: type, color: "#1c2733" }, paper_bgcolor: "white", ...size };
  const toImageButtonOptions = { filename: box.dataset.chart };
  Plotly.newPlot(box, data, { ...layout, ...page }, { ...config, toImageButtonOptions });
}

function shrinkToFit(text) {
  for (let size = 22; size > 9 && text.scrollHeight > text.clientHeight + 1; size--) {
    text.style.fontSize = `${size}px`;
  }
}

function layOut() {
  const scale = Math.min((root.clientWidth - 32) / 1280, (innerHeight - 32) / 720);
  // Charts measure their lettering on the screen, so they are drawn before the slides are scaled.
  root.style.setProperty("--scale", 1);
  document.querySelectorAll(".fitted").forEach(shrinkToFit);
  document.querySelectorAll(".chart").forEach(draw);
  root.style.setProperty("--scale", scale);
  for (const button of document.querySelectorAll("nav [data-form]")) {
    button.setAttribute("aria-pressed", button.dataset.form === root.dataset.form);
  }
}

function stepThroughSlides(event) {
  const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!step || root.dataset.form !== "slides" || event.target.closest("dialog")) return;
  const slides = [...document.querySelectorAll(".slide")];
  const shown = slides.findIndex((slide) => slide.getBoundingClientRect().bottom > innerHeight / 3);
  slides[shown + step]?.scrollIntoView({ block: "center" });
  event.preventDefault();
}

for (const button of document.querySelectorAll("nav [data-form]")) {
  button.addEventListener("click", () => {
    root.dataset.form = button.dataset.form;
    layOut();
  });
}
document.getElementById("print").addEventListener("click", () => print());
addEventListener("keydown", stepThroughSlides);
addEventListener("resize", layOut);
addEventListener("afterprint", layOut);
matchMedia("print").addEventListener("change", layOut);
layOut();
