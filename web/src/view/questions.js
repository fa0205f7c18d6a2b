// What stands between the table and its scores, each with its way out.
import { html } from "lit-html";
import { isComplete } from "../choices.js";
import { scoredMetrics } from "../metrics.js";
import { choose, reread, state } from "../session.js";
import { counted } from "../words.js";
import { encodingMenu } from "./account.js";
import { button } from "./controls.js";

/** @import { Rows } from "../work/rows.js" */

/** @type {(look: string, title: string, body?: unknown) => unknown} */
const callout = (look, title, body) =>
  html`<div class="callout ${look}">
    <h3>${title}</h3>
    ${body}
  </div>`;

/** @type {(trouble: NonNullable<Rows["trouble"]>, gapCount: number) => unknown} */
function faults({ first, count, kinds, codes }, gapCount) {
  /** @type {(text: string, change: Parameters<typeof choose>[0]) => unknown} */
  const offer = (text, change) => button(text, () => choose(change), "primary");
  const offers = [
    codes &&
      gapCount > 0 &&
      (codes.length > 0 || !state.choices.omit) &&
      offer(`Leave out ${counted(gapCount, "row")}`, {
        omit: true,
        missing: [...state.choices.missing, ...codes],
      }),
    kinds.has("ambiguous") && offer("The decimal mark is a point", { decimal: "." }),
    kinds.has("ambiguous") && offer("The decimal mark is a comma", { decimal: "," }),
    [...kinds].some((kind) => /total|flag|dose|comment/i.test(kind)) &&
      offer("Keep all rows", { allRows: true }),
  ];
  return callout(
    "error",
    `${counted(count, "cell")} cannot be scored`,
    html`
      <ul>
        ${first.map((text) => html`<li>${text}</li>`)}
        ${count > first.length ? html`<li>${counted(count - first.length, "more cell")}</li>` : ""}
      </ul>
      <div class="row">${offers.filter(Boolean)}</div>
    `,
  );
}

const encodingQuestion = () =>
  callout(
    "question",
    "Which encoding does this file have?",
    html`
      <p>
        Some of its letters cannot be read as ${state.source.encoding.toUpperCase()}. Excel saves
        CSV files in the encoding of its region.
      </p>
      <div class="row">
        ${button("Western European", () => reread({ encoding: "cp1252" }), "primary")}
        ${encodingMenu("Another encoding")}
      </div>
    `,
  );

function obstacle() {
  const { error, outline, choices, rows, step } = state;
  if (error) return callout("error", error);
  if (step || !outline || outline.hasGarbledName) return "";
  if (outline.numeric.length < 2)
    return callout(
      "error",
      `Scores need two columns of numbers, but this table has ${outline.numeric.length ? "one" : "none"}.`,
    );
  if (!isComplete(choices))
    return callout(
      "question",
      `Which column holds the ${choices.truth ? "predictions" : "measured values"}?`,
      html`<p>The names do not tell. Choose it under “Columns”.</p>`,
    );
  if (rows?.trouble) return faults(rows.trouble, rows.gapCount);
  if (!rows?.lines.length)
    return callout("error", "No rows are left to score. “What was read” tells why.");
  return scoredMetrics(choices).length
    ? ""
    : callout("question", "Choose a metric under “Metrics”.");
}

export const questions = () =>
  html`<div id="questions" role="alert">
    ${state.outline?.isGarbled ? encodingQuestion() : ""} ${obstacle()}
  </div>`;
