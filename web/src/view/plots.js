// The two plots of a prediction.
import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { cloudOf, reachOf } from "../plot/cloud.js";
import { COLOURS, drawingOf } from "../plot/drawing.js";
import { state, update } from "../session.js";
import { counted } from "../words.js";
import { groupName } from "../work/groups.js";
import { checkbox, menu } from "./controls.js";
import { figure } from "./figure.js";

/** @import { Result } from "../session.js" */

/** @type {(result: Result, prediction: string, isLog: boolean) => unknown} */
function figures({ source, rows, choices }, prediction, isLog) {
  const { truth, group } = choices;
  const { numbers, groups, lines } = rows;
  const column = (/** @type {string} */ name) => numbers.get(name) ?? new Float64Array();
  const [y, p] = [column(truth), column(prediction).slice()];
  for (const [name, values] of numbers)
    for (let i = 0; i < p.length; i++)
      if (Number.isNaN(values[i]) || (name === choices.weights && !values[i])) p[i] = NaN;
  const total = p.reduce((count, value) => count + Number(!Number.isNaN(value)), 0);
  const reach = isLog ? reachOf(y, p) : undefined;
  const agreement = cloudOf(y, p, false, reach);
  const residuals = cloudOf(
    p,
    p.map((value, i) => value - y[i]),
    true,
    reach,
  );

  const groupCount = groups?.labels.length ?? 0;
  const describe = (/** @type {number} */ row) =>
    `Line ${lines[row]}${groups ? `, ${group} ${groupName(groups, groups.codes[row])}` : ""}: ` +
    `${truth} ${+y[row].toPrecision(7)}, ${prediction} ${+p[row].toPrecision(7)}`;
  /** @type {(cloud: typeof agreement, name: string, titles: [string, string]) => unknown} */
  function plot(cloud, name, titles) {
    const isColoured = groups && groupCount <= COLOURS.length && !cloud.isDensity;
    const labels = isColoured ? groups.labels.map((_, code) => groupName(groups, code)) : [];
    const drawing = drawingOf(cloud, { titles, group, labels }, groups?.codes);
    const file = `${source.name.replace(/\.\w+$/, "")}-${prediction}-${name}`;
    return figure({ name, file, cloud, drawing, describe, codes: groups?.codes });
  }
  const why = isLog ? "a log axis has no place for 0 or less" : "they are too large";
  const lacks = (/** @type {typeof agreement} */ { count }, /** @type {string} */ which) =>
    count < total && `The ${which} plot lacks ${counted(total - count, "point")}: ${why}.`;
  const notes = [
    agreement.isDensity || residuals.isDensity
      ? "There are too many points to draw each, so a stronger colour means more rows."
      : groupCount > COLOURS.length &&
        `${counted(groupCount, "group")} are too many to tell by colour. Point at a point to see its group.`,
    lacks(agreement, "first"),
    lacks(residuals, "second"),
    agreement.isCut || residuals.isCut
      ? "Rings at the edge stand for predictions far beyond all truths."
      : "",
  ];
  return html`
    <div class="figures">
      ${plot(agreement, "agreement", [truth, prediction])}
      ${plot(residuals, "residuals", [prediction, `${prediction} − ${truth}`])}
    </div>
    <ul class="notes">
      ${notes.filter(Boolean).map((text) => html`<li>${text}</li>`)}
    </ul>
  `;
}

/** @param {Result} result */
export function plots(result) {
  const names = result.choices.models;
  const { logAxes } = state;
  const plotted = names.includes(state.plotted) ? state.plotted : names[0];
  return html`
    <section id="plots" class="card outcome" aria-labelledby="plots-title">
      <div class="heading">
        <h3 id="plots-title">Agreement and residuals</h3>
        ${names.length > 1 ? menu("Prediction to plot", names, plotted, (plotted) => update({ plotted })) : ""}
        ${checkbox("Log axes", logAxes, (logAxes) => update({ logAxes }))}
      </div>
      ${guard([result.rows, plotted, logAxes], () => figures(result, plotted, logAxes))}
    </section>
  `;
}
