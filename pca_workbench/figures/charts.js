// What a chart needs in the browser, in the dashboard and in the report alike: names that give
// way where the real chart is smaller than planned for, and a picture at a chosen size.
(() => {
  if (window.pcaCharts) return;

  // Pixels at 96 to the inch, with the type's size; `scale` gives a PNG at least 300 dpi.
  const SIZES = {
    slide: { label: "Slide, 16:9", width: 960, height: 540, font: 16, scale: 2 },
    page: { label: "Journal page, 180 mm", width: 680, height: 460, font: 12, scale: 3.2 },
    column: { label: "Journal column, 89 mm", width: 336, height: 360, font: 9, scale: 6.4 },
  };
  const INK = "#1c2733";
  const FAMILY = "Arial, Helvetica, sans-serif";
  const GIVES_WAY = /^(name|end):/; // annotations that name a point, or the end of an axis
  const LEADER = {
    showarrow: true, arrowhead: 0, arrowwidth: 0.5, arrowcolor: "#8a9099", standoff: 2,
    axref: "pixel", ayref: "pixel", xanchor: "center", yanchor: "middle", xshift: 0, yshift: 0,
  };
  const TITLES_WIDTH = 50; // beside a 3D scene
  const LEGEND_WIDTH = 90;
  const collide = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;

  const clearOf = (boxes) => (box) => !boxes.some((other) => collide(box, other));
  const boxOf = (node) => node.getBoundingClientRect();
  const hiddenGroups = (plot) =>
    plot.data.filter((t) => t.visible === "legendonly").map((t) => `name:${t.legendgroup}`);

  // The names that cannot stay where they are, and the boxes of all that can.
  function sortNames(plot, gap = 0) {
    const off = hiddenGroups(plot);
    const fixed = ".g-xtitle text, .g-ytitle text, .g-gtitle text, .legend, .colorbar";
    const taken = [...plot.querySelectorAll(fixed)].map(boxOf);
    const frame = boxOf(plot);
    const crowded = [];
    for (const node of plot.querySelectorAll(".infolayer > .annotation")) {
      const name = plot.layout.annotations?.[node.dataset.index]?.name ?? "";
      const text = node.querySelector(".annotation-text");
      if (!text || !GIVES_WAY.test(name)) continue;
      const box = boxOf(text);
      const cut = box.left < frame.left - 1 || box.right > frame.right + 1;
      const spaced = new DOMRect(box.x - gap, box.y, box.width + 2 * gap, box.height);
      if (cut || off.includes(name) || !clearOf(taken)(spaced)) crowded.push(node);
      else taken.push(box);
    }
    return { crowded, taken };
  }

  // On a page a row without its name can be pointed at, but not in a picture. So there a crowded
  // name moves to the nearest free place, on a leader.
  async function moveCrowdedNames(plot) {
    if (!plot.layout.annotations?.some(({ name }) => GIVES_WAY.test(name))) return;
    // Or the axes would widen for a name that moves, and shift all the others.
    const { xaxis, yaxis } = plot._fullLayout;
    await Plotly.relayout(plot, { "xaxis.range": xaxis.range, "yaxis.range": yaxis.range });
    const { crowded, taken } = sortNames(plot, 3);
    const points = [...plot.querySelectorAll(".point")].map(boxOf);
    for (const node of crowded) {
      const note = plot.layout.annotations[node.dataset.index];
      const isRowName = note.name.startsWith("name:") && !hiddenGroups(plot).includes(note.name);
      const free = isRowName ? placesFor(node, note, plot).filter(clearOf(taken)) : [];
      const place = free.find(clearOf(points)) ?? free[0];
      note.visible = !!place;
      if (!place) continue;
      taken.push(place);
      Object.assign(note, LEADER, { ax: place.ax, ay: place.ay });
    }
  }

  // Boxes around the name's point and inside the axes, the nearest first, with some room to spare.
  function placesFor(node, note, plot) {
    const { width, height } = boxOf(node.querySelector(".annotation-text"));
    const { xaxis, yaxis } = plot._fullLayout;
    const frame = boxOf(plot);
    const places = [];
    for (let reach = 8; reach < xaxis._length / 2; reach += 4) {
      for (let turn = 0; turn < 2 * Math.PI; turn += Math.PI / 12) {
        const ax = (reach + width / 2) * Math.cos(turn);
        const ay = (reach + height / 2) * Math.sin(turn);
        const [x, y] = [xaxis.r2p(note.x) + ax - width / 2, yaxis.r2p(note.y) + ay - height / 2];
        if (x < 0 || y < 0 || x + width > xaxis._length || y + height > yaxis._length) continue;
        const [left, top] = [frame.left + xaxis._offset + x, frame.top + yaxis._offset + y];
        const [right, bottom] = [left + width, top + height];
        places.push({ ax, ay, left: left - 5, top: top - 3, right: right + 5, bottom: bottom + 3 });
      }
    }
    return places;
  }

  // Plotly fits a 3D scene to the height alone, and so cuts off the sides of a narrow one.
  function sceneBox({ data, layout }, width, height) {
    const isBeside = (t) => t.marker?.colorbar || (t.showlegend && layout.legend.orientation !== "h");
    const beside = data.some(isBeside) ? LEGEND_WIDTH : 0;
    const shrink = Math.min(1, (width - beside - TITLES_WIDTH) / height);
    const [x, y, z] = layout.meta.box.map((side) => side * Math.max(shrink, 0.3));
    return { x, y, z };
  }

  function tidy(plot) {
    const crowded = new Set(sortNames(plot).crowded);
    for (const node of plot.querySelectorAll(".infolayer > .annotation")) {
      node.style.visibility = crowded.has(node) ? "hidden" : "";
    }
  }

  function wrapped(text, width, fontSize) {
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = `600 ${fontSize}px ${FAMILY}`;
    const lines = [""];
    // Chinese and Japanese have no spaces, and may break after any sign.
    for (const word of text.trim().match(/\s*(?:[\u3000-\u9fff]|[^\s\u3000-\u9fff]+)/g) ?? []) {
      const fits = !lines.at(-1) || ruler.measureText(lines.at(-1) + word).width <= width;
      lines.push(fits ? lines.pop() + word : word.trimStart());
    }
    return lines.map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  }

  function printable(plot, size, title) {
    const grow = size.font / 13;
    const data = plot.data.map((trace) => {
      // WebGL would put a bitmap inside the SVG.
      const copy = { ...trace, type: trace.type === "scattergl" ? "scatter" : trace.type };
      if (typeof trace.marker?.size === "number") {
        copy.marker = { ...trace.marker, size: trace.marker.size * Math.min(grow, 1.1) };
      }
      return copy;
    });
    const layout = JSON.parse(JSON.stringify(plot.layout));
    const lines = title.trim() ? wrapped(title, 0.95 * size.width, 1.2 * size.font) : [];
    const top = 1.6 * size.font * lines.length + size.font;
    const margin = { l: 10, r: 10, t: 30, b: 10, ...layout.margin };
    for (const note of layout.annotations ?? []) {
      note.font = { ...note.font, size: Math.max(7, (note.font?.size ?? 12) * grow) };
      for (const gap of ["xshift", "yshift", "standoff"]) if (note[gap]) note[gap] *= grow;
    }
    for (const [key, axis] of Object.entries(layout)) {
      if (/^[xy]axis\d*$/.test(key) && axis.title?.standoff) axis.title.standoff *= grow;
    }
    // A list of names needs a line for each, whatever the shape asked for.
    const listed = layout.yaxis?.ticktext?.length ?? 0;
    const height = Math.max(size.height, top + (listed + 5) * 1.25 * size.font);
    if (layout.scene) layout.scene.aspectratio = sceneBox(plot, size.width, height - top);
    Object.assign(layout, {
      template: {},
      width: size.width,
      height,
      paper_bgcolor: "white",
      plot_bgcolor: "white",
      selections: [],
      font: { family: FAMILY, size: size.font, color: INK },
      margin: {
        l: margin.l * grow + 8,
        r: margin.r + 8,
        t: margin.t * grow + top,
        b: margin.b * grow + 8,
      },
      title: {
        text: lines.join("<br>"),
        font: { size: 1.2 * size.font, weight: 600 },
        x: 0.015,
        y: 1 - (lines.length > 1 ? 1.9 : 0.9) * (size.font / height),
        xanchor: "left",
        yanchor: "top",
      },
    });
    return { data, layout };
  }

  async function save(plot, sizeName, format, title) {
    const size = SIZES[sizeName];
    const draft = document.body.appendChild(document.createElement("div"));
    draft.style.cssText = "position: fixed; left: -5000px; top: 0";
    try {
      const { data, layout } = printable(plot, size, title);
      await Plotly.newPlot(draft, data, layout, { staticPlot: true });
      await moveCrowdedNames(draft);
      await Plotly.downloadImage(draft, {
        format,
        width: layout.width,
        height: layout.height,
        scale: format === "png" ? size.scale : 1,
        filename: plot._context.toImageButtonOptions?.filename ?? "chart",
      });
    } finally {
      Plotly.purge(draft);
      draft.remove();
    }
  }

  function headingAbove(plot) {
    const above = [...document.querySelectorAll("h1, h2, h3, .pca-headline")].filter(
      (node) => node.compareDocumentPosition(plot) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return above.at(-1)?.textContent ?? "";
  }

  function askAndSave(plot) {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.setAttribute("aria-label", "Save this chart");
    dialog.style.cssText = `border: 0; border-radius: 8px; padding: 20px; width: min(420px, 90vw);
      background: white; color: ${INK}; color-scheme: light; font: 15px system-ui, sans-serif;
      box-shadow: 0 8px 40px #0006`;
    const field = "display: block; width: 100%; box-sizing: border-box; margin-top: 4px;";
    const control = "padding: 6px 10px; border: 1px solid #8a9099; border-radius: 6px; font: inherit;";
    const sizes = Object.entries(SIZES).map(([key, { label }]) => `<option value=${key}>${label}`);
    dialog.innerHTML = `<form method="dialog" style="display: grid; gap: 14px">
      <b>Save this chart</b>
      <label>Title<input name="heading" style="${field} ${control}"></label>
      <label>Size<select name="size" style="${field} ${control}">${sizes.join("")}</select></label>
      <div style="display: flex; gap: 8px">
        <button value="png" style="${control} background: #1668a5; color: white">Save PNG</button>
        <button value="svg" style="${control}">Save SVG</button>
        <button value="" style="${control} margin-left: auto">Cancel</button>
      </div></form>`;
    const { heading, size } = dialog.querySelector("form").elements;
    heading.value = plot.layout.meta?.title ?? headingAbove(plot);
    dialog.addEventListener("close", () => {
      if (dialog.returnValue) save(plot, size.value, dialog.returnValue, heading.value);
      dialog.remove();
    });
    dialog.showModal();
  }

  // Streamlit passes a chart's configuration as JSON, which cannot hold a button's action.
  document.addEventListener(
    "click",
    (event) => {
      const camera = event.target.closest?.('.modebar-btn[data-title^="Download plot"]');
      if (!camera) return;
      event.stopPropagation();
      askAndSave(camera.closest(".js-plotly-plot"));
    },
    true,
  );

  const waiting = new Set();
  new MutationObserver((changes) => {
    for (const { target } of changes) {
      const plot = target.closest?.(".infolayer")?.closest(".js-plotly-plot");
      if (!plot || waiting.has(plot)) continue;
      waiting.add(plot);
      requestAnimationFrame(() => {
        waiting.delete(plot);
        if (plot.layout && !plot._context.staticPlot) tidy(plot);
      });
    }
  }).observe(document.documentElement, { childList: true, subtree: true });
  for (const plot of document.querySelectorAll(".js-plotly-plot")) tidy(plot);

  window.pcaCharts = { tidy, sceneBox };
})();
