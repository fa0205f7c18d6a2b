// The card with the table of scores.
import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { signOf, titleOf } from "../metrics.js";
import { state, update } from "../session.js";
import { checkbox } from "./controls.js";
import { scoreNotes } from "./score-notes.js";
import { listedRows, scoreTable } from "./score-table.js";
import { takeaway } from "./takeaway.js";

/** @param {import("../session.js").Result} result */
export function scores(result) {
  const { choices } = result;
  const { allDigits, step, progress } = state;
  const { models, truth, weights, meanOver } = choices;
  const title = [
    `${models.length > 1 ? "Predictions" : models[0]} against ${truth}`,
    weights && `weighted by ${weights}`,
    meanOver && `mean over ${meanOver}`,
  ];
  return html`
    <section class="card outcome" aria-labelledby="scores-title">
      <div class="heading">
        <h3 id="scores-title">${title.filter(Boolean).join(", ")}</h3>
        ${step === "resampling" ? html`<progress aria-label="Intervals" value=${progress}></progress>` : ""}
        ${checkbox("All digits", allDigits, (allDigits) => update({ allDigits }))}
      </div>
      <div class="scroller" role="region" aria-label="Scores" tabindex="0">
        ${guard([result, allDigits], () => scoreTable(result, allDigits))}
      </div>
      <ul id="notes" class="notes">
        ${guard([result], () => scoreNotes(result, listedRows(result)))}
      </ul>
      <ul id="formulas" class="formulas">
        ${choices.scored.map(
          (metric) =>
            html`<li><b>${titleOf(metric.asked)}</b> ${metric.formula}; ${signOf(metric)}</li>`,
        )}
        <li><b>d</b> prediction p minus truth y</li>
      </ul>
      ${takeaway(result)}
    </section>
  `;
}
