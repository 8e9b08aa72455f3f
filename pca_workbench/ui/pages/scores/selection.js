// Tells Python what the user picked on the map, and shows the selection again on a redrawn map.
// Streamlit's own selection says nothing of hidden groups, and ignores clicks while lassoing.
export default function ({ data, setTriggerValue }) {
  const chosen = new Set(data.chosen);
  const positionsOf = (trace) => Array.from(trace.customdata ?? []);
  const page = location.pathname;
  let shownOn = null;

  function listen(plot) {
    let adding = false;
    const send = (pick) => {
      const hidden = plot.data.filter((t) => t.visible === "legendonly" && t.meta !== undefined);
      plot.pcaSend({ outline: [], clicked: [], hidden: hidden.map((t) => t.meta), adding, ...pick });
    };
    plot.addEventListener("pointerdown", (event) => (adding = event.shiftKey), true);
    plot.on("plotly_click", ({ points }) => {
      const clicked = points.map((point) => point.customdata).filter(Number.isInteger);
      if (clicked.length) send({ clicked });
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

  function show() {
    if (location.pathname !== page) return;
    const plot = document.querySelector(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot?._fullData || !plot.on || plot.data === shownOn) return;
    shownOn = plot.data; // new traces may reach the same element after this script has started
    if (!plot.pcaSend) listen(plot);
    plot.pcaSend = (pick) => setTriggerValue("pick", pick);
    const selectedpoints = plot._fullData.map((trace) =>
      chosen.size && trace.customdata
        ? positionsOf(trace).flatMap((position, index) => (chosen.has(position) ? [index] : []))
        : null,
    );
    // Streamlit removes the lasso and box buttons from a chart whose selection it does not hear.
    const removed = plot._context.modeBarButtonsToRemove;
    const lacksLasso = removed.includes("lasso2d");
    removed.splice(0, Infinity, ...removed.filter((name) => !/^(lasso|select)2d$/.test(name)));
    const asText = (lists) => JSON.stringify(lists.map((list) => list ?? null));
    const differs = asText(plot.data.map((t) => t.selectedpoints)) !== asText(selectedpoints);
    if (differs || plot.layout.selections?.length) {
      Plotly.update(plot, { selectedpoints }, { selections: [] });
    } else if (lacksLasso) {
      Plotly.relayout(plot, { "modebar.orientation": "h" });
    }
  }

  // Streamlit runs this again for new data, but cleans up after the last run only.
  clearInterval(window.pcaSelectionTimer);
  show();
  const timer = (window.pcaSelectionTimer = setInterval(show, 60));
  return () => clearInterval(timer);
}
