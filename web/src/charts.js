// Draws the two plots.
import {
  Chart,
  Legend,
  LineElement,
  LinearScale,
  LogarithmicScale,
  PointElement,
  ScatterController,
} from "chart.js";
import { SHADES } from "./cloud.js";

/** @import { Cloud } from "./cloud.js" */

Chart.register(ScatterController, PointElement, LineElement, LinearScale, LogarithmicScale, Legend);

const PALETTE = "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f bcbd22 17becf".split(" ");

/** @type {(cloud: Cloud, axes: ("x" | "y")[]) => number[]} */
function rangeOf({ series }, axes) {
  const values = series.flatMap(({ data }) =>
    data.flatMap((point) => axes.map((axis) => point[axis])),
  );
  return values.length ? [Math.min(...values), Math.max(...values)] : [];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Cloud} cloud
 * @param {{x: number, y: number}[]} guide the ends of a line
 * @param {[string, string]} titles
 * @param {[boolean, boolean]} log
 */
function draw(canvas, { series, isDensity }, guide, titles, log) {
  const dots = series.map(({ label, data }, i) => ({
    label: label.slice(0, 24),
    data,
    pointStyle: isDensity ? "rect" : "circle",
    pointRadius: isDensity ? 4 : 3,
    borderWidth: 0,
    backgroundColor: isDensity ? `hsl(210 70% ${80 - (62 * i) / SHADES}%)` : `#${PALETTE[i]}c0`,
  }));
  const line = {
    label: "",
    data: guide,
    showLine: true,
    pointRadius: 0,
    borderColor: "#333",
    borderWidth: 1,
  };
  /** @param {0 | 1} axis */
  const scale = (axis) => ({
    type: log[axis] ? /** @type {const} */ ("logarithmic") : /** @type {const} */ ("linear"),
    title: { display: true, text: titles[axis].slice(0, 50) },
    ticks: { maxTicksLimit: 8, maxRotation: 0 },
    grid: { color: "#eef1f5" },
  });
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type: "scatter",
    data: { datasets: [line, ...dots] },
    options: {
      animation: false,
      events: [],
      maintainAspectRatio: false,
      scales: { x: scale(0), y: scale(1) },
      plugins: {
        legend: {
          labels: { filter: ({ text }) => text !== "", usePointStyle: true, boxHeight: 6 },
        },
      },
    },
  });
}

/**
 * @param {HTMLCanvasElement} left
 * @param {HTMLCanvasElement} right
 * @param {import("./analysis.js").Analysis} analysis
 */
export function drawCharts(left, right, { agreement, residuals, names, log }) {
  const identity = rangeOf(agreement, ["x", "y"]).map((x) => ({ x, y: x }));
  draw(left, agreement, identity, [names.truth, names.prediction], [log, log]);
  const zero = rangeOf(residuals, ["x"]).map((x) => ({ x, y: 0 }));
  draw(right, residuals, zero, [names.prediction, "residual (predicted − observed)"], [log, false]);
}
