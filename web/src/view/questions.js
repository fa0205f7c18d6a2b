// What stands between the table and its scores, or may make them mislead, each with its way out.
import { html } from "lit-html";
import { isComplete } from "../choices.js";
import { likelyTruths } from "../guess.js";
import { isNumber, quoted } from "../reader/index.js";
import { choose, state } from "../session.js";
import { answerInWords, counted } from "../words.js";
import { encodingMenu } from "./account.js";
import { button } from "./controls.js";

/** @import { Rows } from "../work/rows.js" */
/** @import { Offer } from "../work/trouble.js" */

/** Faults that are no errors. @type {Record<string, string>} */
const QUESTIONS = {
  ambiguous: "Which is the decimal mark?",
  total: "Is this a total?",
  belowTotal: "Is this a total?",
  dose: "Are these rows observations?",
  comment: "Is this a note?",
};

/** @type {(look: string, title: string, body?: unknown, offers?: Offer[]) => unknown} */
const callout = (look, title, body, offers = []) =>
  html`<div class="callout ${look}">
    <h3>${title}</h3>
    ${body}
    <div class="row">
      ${offers.map(({ text, change }) => button(text, () => choose(change), "primary"))}
    </div>
  </div>`;

/** @param {Offer["change"]} answer */
const offerOf = (answer) => ({ text: answerInWords(answer), change: answer });

/** @param {NonNullable<Rows["trouble"]>} trouble */
function faults({ first, count, kinds, offers }) {
  const question = kinds.length === 1 && QUESTIONS[kinds[0]];
  const list = html`<ul>
    ${first.map((text) => html`<li>${text}</li>`)}
    ${count > first.length ? html`<li>${counted(count - first.length, "more cell")}</li>` : ""}
  </ul>`;
  const title = question || `${counted(count, "cell")} cannot be scored`;
  return callout(question ? "question" : "error", title, list, offers);
}

/** @param {NonNullable<Rows["doubt"]>} doubt */
function filterQuestion({ filter, text, values }) {
  const { filters } = state.choices;
  const offers = values.map((value) => ({
    text: `It is ${Number(value)}`,
    change: { filters: filters.with(filter, { ...filters[filter], value }) },
  }));
  const title = `Which value does the filter on ${quoted(filters[filter].column)} mean?`;
  return callout("question", title, html`<p>${text}</p>`, offers);
}

/** @param {import("../work/outline.js").Outline} outline */
function columnQuestion(outline) {
  const { hasHeader, first } = outline;
  const isWord = (/** @type {string} */ cell) => cell.trim() && !isNumber(cell);
  const header = !hasHeader && first.lines.find((_, i) => first.rows[i].every(isWord));
  if (header)
    return callout(
      "question",
      `Is line ${header} the header?`,
      html`<p>It has only words. If it is not, choose under “Columns”.</p>`,
      [offerOf({ header })],
    );
  const { truth } = state.choices;
  const fitting = truth ? [] : likelyTruths(outline);
  return callout(
    "question",
    `Which column holds the ${truth ? "predictions" : "measured values"}?`,
    html`<p>
      The names do not tell. Choose it ${fitting.length ? "here, or " : ""}under “Columns”.
    </p>`,
    fitting.map((name) => ({ text: name, change: { truth: name } })),
  );
}

const encodingQuestion = () =>
  callout(
    "question",
    "Which encoding does this file have?",
    html`
      <p>
        Some of its letters cannot be read as ${state.choices.encoding.toUpperCase()}. Excel saves
        CSV files in the encoding of its region.
      </p>
      <div class="row">
        ${button("Western European", () => choose({ encoding: "cp1252" }), "primary")}
        ${encodingMenu("Another encoding")}
      </div>
    `,
  );

function obstacle() {
  const { failure, outline, choices, rows, step } = state;
  if (failure) return callout("error", failure.message, "", failure.answers.map(offerOf));
  if (step || !outline || outline.hasGarbledName) return "";
  if (outline.numeric.length < 2)
    return callout(
      "error",
      `Scores need two columns of numbers, but this table has ${outline.numeric.length ? "one" : "none"}.`,
    );
  if (!isComplete(choices)) return columnQuestion(outline);
  if (rows?.doubt) return filterQuestion(rows.doubt);
  if (rows?.trouble) return faults(rows.trouble);
  if (!rows?.lines.length)
    return callout("error", "No rows are left to score. “What was read” tells why.");
  return choices.scored.length ? "" : callout("question", "Choose a metric under “Metrics”.");
}

/** Where the command scores, but adds a note. */
function remarks() {
  const { outline, rows } = state.result ?? {};
  const hidden = rows?.hiddenCount ?? 0;
  return [
    outline?.sheet?.isHidden &&
      callout(
        "remark",
        `The workbook hides the sheet ${quoted(outline.sheet.name)}, which was read.`,
      ),
    hidden > 0 &&
      callout("remark", `The sheet hides ${counted(hidden, "row")} of those that were read.`, "", [
        { text: "Read only the visible rows", change: { visibleRows: true } },
      ]),
    rows?.isDecimalAssumed &&
      callout(
        "remark",
        QUESTIONS.ambiguous,
        html`<p>
          The numbers can be read two ways. They were read as decimals, not as thousands.
        </p>`,
        [{ decimal: "." }, { decimal: "," }].map(offerOf),
      ),
  ].filter(Boolean);
}

export const questions = () =>
  html`<div id="questions" role="alert">
    ${state.outline?.isGarbled && !state.source.sheets ? encodingQuestion() : ""} ${obstacle()}
    ${remarks()}
  </div>`;
