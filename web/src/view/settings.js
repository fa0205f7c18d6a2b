// The choice of columns and of intervals, with the panels for rows and metrics between them.
import { html } from "lit-html";
import { scorableMetrics, titleOf } from "../metrics.js";
import { choose, chooseSheet, state } from "../session.js";
import { typedOption } from "../typed.js";
import { among, button, menuField, panel, removeButton, textField } from "./controls.js";
import { metricPicker } from "./metric-picker.js";
import { rowPicker } from "./row-picker.js";

/** @import { Choices } from "../choices.js" */
/** @import { Outline } from "../work/outline.js" */
/** @import { Option } from "./controls.js" */

/** @type {Option[]} */
const LEVELS = [
  ["", "No intervals"],
  ["0.9", "90%"],
  ["0.95", "95%"],
  ["0.99", "99%"],
];

/** @type {(label: string, role: "group" | "meanOver" | "weights" | "reference" | "cluster", options: Option[]) => unknown} */
const roleField = (label, role, options) =>
  menuField(label, options, state.choices[role], (name) => choose({ [role]: name }));

/** @type {(label: string, option: "k" | "block" | "seed", placeholder?: string) => unknown} */
function optionField(label, option, placeholder) {
  const text = state.wishes[option];
  const looks = { hint: typedOption(option, text).hint, placeholder, isNumber: true };
  return textField(label, text, (text) => choose({ [option]: text }), looks);
}

/** @param {Choices} choices */
const numericRoles = ({ truth, models, weights, reference }) => [
  truth,
  ...models,
  weights,
  reference,
];

/** @type {(choices: Choices, outline: Outline) => unknown} */
function columns(choices, { names, numeric }) {
  const { truth, predictions, meanOver } = choices;
  const prediction = (/** @type {string} */ name, /** @type {number} */ i) => {
    const label = i ? `Prediction ${i + 1}` : "Prediction";
    const options = among("Choose…", numeric, [truth, ...predictions.toSpliced(i, 1)]);
    const remove = () => choose({ predictions: predictions.toSpliced(i, 1) });
    return html`<div class="line">
      ${menuField(label, options, name, (other) => choose({ predictions: predictions.with(i, other) }))}
      ${predictions.length > 1 ? removeButton(label.toLowerCase(), remove) : ""}
    </div>`;
  };
  /** Two columns can only change places. @param {string} name */
  const setTruth = (name) =>
    choose(
      numeric.length === 2 && name && name === predictions[0]
        ? { truth: name, predictions: [truth] }
        : { truth: name },
    );
  return html`
    <h3>Columns</h3>
    <div class="fields" tabindex="-1">
      ${menuField("Truth", among("Choose…", numeric), truth, setTruth)}
      ${predictions.map(prediction)}
      ${button("Add a prediction", () => choose({ predictions: [...predictions, ""] }), "quiet add")}
      <div class="line">
        ${roleField("Group by", "group", among("None", names, [...numericRoles(choices), meanOver]))}
        ${roleField("Weights", "weights", among("None", numeric, [truth, ...predictions]))}
      </div>
      ${roleField("Mean over", "meanOver", among("None: pool the rows", names, numericRoles(choices)))}
    </div>
  `;
}

/** @param {Choices} choices */
function comparison(choices) {
  const { models, level, baseline, rank } = choices;
  if (models.length < 2) return html`<p class="hint">Add a prediction to compare the two.</p>`;
  const setter = (/** @type {"baseline" | "rank"} */ key) => (/** @type {string} */ name) =>
    choose({ baseline: "", rank: "", [key]: name, level: level || (name && "0.95") });
  /** @type {Option[]} */
  const metrics = scorableMetrics(choices).map(({ name, asked }) => [name, titleOf(asked)]);
  return html`
    ${menuField("Baseline", among("None", models), baseline, setter("baseline"))}
    ${menuField("Find the best by", [["", "None"], ...metrics], rank, setter("rank"))}
  `;
}

/** @type {(choices: Choices, outline: Outline) => unknown} */
function resampling(choices, { names }) {
  const { meanOver, cluster } = choices;
  const units = html`
    <p class="hint">
      Rows are resampled one by one. If they depend on each other, name the column that ties them,
      such as the subject, or a block length for a time series.
    </p>
    ${roleField("Clusters", "cluster", among("None", names, numericRoles(choices)))}
  `;
  return html`
    ${meanOver ? html`<p class="hint">The rows of each ${meanOver} are resampled together.</p>` : units}
    <div class="line">
      ${cluster || meanOver ? "" : optionField("Block length", "block", "None")}
      ${optionField("Seed", "seed", "0")}
    </div>
  `;
}

/** @type {(choices: Choices, outline: Outline) => unknown} */
function intervals(choices, outline) {
  const { level, baseline, rank, cluster, block, seed } = choices;
  const gist = [
    level ? `${100 * Number(level)}%` : "none",
    baseline && `against ${baseline}`,
    rank && `best by ${titleOf(rank)}`,
    cluster && `clusters of ${cluster}`,
    block && `blocks of ${block}`,
    seed && `seed ${seed}`,
  ];
  return panel(
    "Intervals",
    gist.filter(Boolean).join(", "),
    html`
      ${menuField("Confidence level", LEVELS, level, (level) => choose({ level }))}
      ${comparison(choices)} ${level && resampling(choices, outline)}
    `,
  );
}

/** @type {(choices: Choices, outline: Outline) => unknown} */
function ofTable(choices, outline) {
  const further = {
    k: optionField("Fitted parameters, k", "k"),
    reference: roleField("Reference", "reference", among("None", outline.numeric, [choices.truth])),
  };
  return html`${columns(choices, outline)} ${rowPicker(choices, outline)}
  ${metricPicker(choices, further)} ${intervals(choices, outline)}`;
}

export function settings() {
  const { source, choices, outline } = state;
  if (!outline && !source.sheets) return "";
  /** @type {Option[] | undefined} */
  const sheets = source.sheets?.map((x) => [x.name, x.isHidden ? `${x.name} (hidden)` : x.name]);
  return html`
    <section class="card settings" aria-label="Choices">
      ${sheets && html`<div class="fields">${menuField("Sheet", sheets, choices.sheet, chooseSheet)}</div>`}
      ${outline && ofTable(choices, outline)}
    </section>
  `;
}
