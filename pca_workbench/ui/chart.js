// Draws a figure on the chart that is already there, and tells Python what is picked on it.
// Streamlit's own chart starts afresh for each changed figure, and then draws it twice.

const { sceneBox } = window.pcaCharts; // from figures/charts.js, which comes before this
const FULLSCREEN = {
  name: "Fullscreen",
  icon: {
    width: 24,
    height: 24,
    path: "M2 2h8v3H5v5H2zM14 2h8v8h-3V5h-5zM2 14h3v5h5v3H2zM19 14h3v8h-8v-3h5z",
  },
  click: (plot) =>
    document.fullscreenElement ? document.exitFullscreen() : plot.parentNode.requestFullscreen(),
};
const charts = new WeakMap();
let library;

function loadLibrary(src) {
  return (library ??= new Promise((onload, fail) => {
    const onerror = () => {
      library = null;
      fail(new Error("The charts could not be loaded. Reload the page."));
    };
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

// The page's type and colours, for whatever a figure does not set itself.
function pageLook(frame) {
  const style = getComputedStyle(frame);
  const ink = (share) => style.color.replace(/^rgb\((.*)\)$/, `rgba($1, ${share})`);
  const background = style.getPropertyValue("--st-background-color");
  const font = { family: style.fontFamily, color: ink(0.7), size: 11.25 };
  const axis = (standoff) => ({
    title: { font: { size: 13.125 }, standoff },
    automargin: true,
    gridcolor: ink(0.1),
    tickcolor: ink(0.1),
    zerolinecolor: ink(0.1),
  });
  return {
    font,
    margin: { pad: 7.5 },
    xaxis: { ...axis(18.75), showgrid: false, zeroline: false },
    // These labels always have room, and measuring each takes a third of a bar chart's time.
    yaxis: { ...axis(22.5), ticklabeloverflow: "allow" },
    legend: { title: { font, side: "top" }, valign: "top", font: { color: ink(1) } },
    hoverlabel: { bgcolor: background, bordercolor: ink(0.2), font },
  };
}

class Chart {
  drawn = {}; // what is on the screen
  work = Promise.resolve();

  constructor(parent) {
    this.frame = parent.appendChild(document.createElement("div"));
    this.frame.className = "pca-chart";
    this.plot = this.frame.appendChild(document.createElement("div"));
    this.resizing = new ResizeObserver(() => this.update());
    this.resizing.observe(this.frame);
  }

  // One drawing at a time, and always of the latest figure.
  update() {
    this.frame.ariaBusy = true;
    const draw = () => loadLibrary(this.data.library).then(() => this.draw());
    const work = (this.work = this.work.then(draw, draw));
    return work.finally(() => (this.frame.ariaBusy = work !== this.work));
  }

  async draw() {
    const { frame, plot, drawn: before } = this;
    const { clientWidth: width, clientHeight: height } = frame;
    if (!width) return; // folded away
    const { figure, config, highlighted } = this.data;
    const look = pageLook(frame);
    const now = { figure, ink: look.font.color, width, height, highlighted: highlighted.join() };
    if (figure !== before.figure || now.ink !== before.ink) {
      const { data, layout } = JSON.parse(figure);
      Object.assign(layout, { width, height });
      Object.assign(layout.template.layout, look);
      if (layout.scene) layout.scene.aspectratio = sceneBox({ data, layout }, width, height);
      const modeBarButtonsToAdd = document.fullscreenEnabled ? [FULLSCREEN] : [];
      await Plotly.react(plot, data, layout, { ...config, modeBarButtonsToAdd });
      if (!before.figure) this.listen();
      before.highlighted = "";
    } else if (width !== before.width || height !== before.height) {
      const scene = plot.layout.scene && { "scene.aspectratio": sceneBox(plot, width, height) };
      await Plotly.relayout(plot, { width, height, ...scene });
    }
    this.drawn = now;
    if (now.highlighted !== before.highlighted) await this.highlight(new Set(highlighted));
  }

  highlight(rows) {
    const selectedpoints = this.plot._fullData.map(({ customdata }) =>
      rows.size && customdata
        ? Array.from(customdata).flatMap((row, index) => (rows.has(row) ? [index] : []))
        : null,
    );
    return Plotly.update(this.plot, { selectedpoints }, { selections: [] });
  }

  listen() {
    const { plot } = this;
    let adding = false;
    const send = (pick) => {
      if (!this.data.listens) return;
      const hidden = plot.data.filter((t) => t.visible === "legendonly" && t.meta !== undefined);
      this.send("pick", { hidden: hidden.map((t) => t.meta), adding, ...pick });
    };
    plot.addEventListener("pointerdown", (event) => (adding = event.shiftKey), true);
    plot.on("plotly_click", ({ points }) => {
      const point = points.find(({ customdata }) => Number.isInteger(customdata));
      if (point) send({ clicked: point.customdata, trace: point.data.name });
    });
    plot.on("plotly_selected", (event) => {
      const { lassoPoints: lasso, range } = event ?? {};
      if (!lasso && !range) return;
      const outline = lasso
        ? lasso.x.map((x, index) => [x, lasso.y[index]])
        : [0, 1, 1, 0].map((side, index) => [range.x[index >> 1], range.y[side]]);
      send({ outline });
    });
    plot.on("plotly_doubleclick", () => send({ adding: false }));
  }

  remove() {
    this.resizing.disconnect();
    this.work.finally(() => window.Plotly?.purge(this.plot));
  }
}

export default async function ({ parentElement, data, setTriggerValue }) {
  if (!data.figure) return void (await loadLibrary(data.library));
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = Object.assign(charts.get(parentElement), { data, send: setTriggerValue });
  await chart.update();
  return () => chart.remove();
}
