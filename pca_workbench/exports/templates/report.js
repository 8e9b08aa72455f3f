const { charts, config } = JSON.parse(document.getElementById("charts").textContent);
const font = { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#1c2733" };
const boxes = [...document.querySelectorAll(".chart")];

for (const box of boxes) {
  const { data, layout } = charts[box.id];
  const toImageButtonOptions = { ...config.toImageButtonOptions, filename: box.id };
  const page = { font, paper_bgcolor: "white", width: box.clientWidth };
  Plotly.newPlot(box, data, { ...layout, ...page }, { ...config, toImageButtonOptions });
}

function fitCharts() {
  for (const box of boxes) {
    if (box.layout.width !== box.clientWidth) Plotly.relayout(box, { width: box.clientWidth });
  }
}
addEventListener("resize", fitCharts);
addEventListener("afterprint", fitCharts);
matchMedia("print").addEventListener("change", fitCharts);
