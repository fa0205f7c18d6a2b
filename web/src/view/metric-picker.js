// The choice among the package's metrics.
import { html } from "lit-html";
import { METRICS, obstacleTo, signOf, tickedMetrics, titleOf } from "../metrics.js";
import { choose } from "../session.js";
import { typedNumberOf } from "../typed.js";
import { checkbox, panel, textField } from "./controls.js";

/** @import { Choices } from "../choices.js" */
/** @import { Metric } from "../metrics.js" */

/** @type {(name: string, numbers: Choices["numbers"]) => unknown} */
function numberField(name, numbers) {
  const text = numbers[name] ?? "";
  const set = (/** @type {string} */ text) => choose({ numbers: { ...numbers, [name]: text } });
  const looks = { hint: typedNumberOf(name, text).hint, isNumber: true };
  return textField(name.replace(/(.*)\((.*)\)/, "$2 of $1"), text, set, looks);
}

/** @type {(metric: Metric, choices: Choices) => unknown} */
function entry(metric, choices) {
  const { name, formula, needs } = metric;
  const { metrics, numbers } = choices;
  const isOn = metrics.includes(name);
  const obstacle = isOn && obstacleTo(metric, choices);
  const label = html`<b>${titleOf(name)}</b> <small>${signOf(metric)}</small>
    <code>${formula}</code> ${obstacle ? html`<em>It ${obstacle}.</em>` : ""}`;
  const toggle = () =>
    choose({ metrics: isOn ? metrics.filter((x) => x !== name) : [...metrics, name] });
  return html`<li>
    ${checkbox(label, isOn, toggle)}
    ${isOn && needs.includes("number") ? numberField(name, numbers) : ""}
  </li>`;
}

/**
 * @param {Choices} choices
 * @param {Record<string, unknown>} further the field for each thing that a metric may need
 */
export function metricPicker(choices, further) {
  const { metrics, k, reference } = choices;
  const needs = tickedMetrics(choices).flatMap((metric) => metric.needs);
  const gist = [...metrics.map(titleOf), k && `k = ${k}`, reference && `reference ${reference}`];
  return panel(
    "Metrics",
    gist.filter(Boolean).join(", "),
    html`
      <p class="hint">y is the truth, p the prediction, w the weight, and d = p − y.</p>
      <ul class="metrics">
        ${METRICS.map((metric) => entry(metric, choices))}
      </ul>
      ${Object.entries(further).map(([need, field]) => (needs.includes(need) ? field : ""))}
      <p class="hint">
        The command also scores quantiles, ensembles and prediction intervals, and scales by a
        training series.
      </p>
    `,
  );
}
