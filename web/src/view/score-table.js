// The table of scores. Its one column of names stays in view while the numbers scroll.
import { html } from "lit-html";
import { formatInterval, formatP } from "../../../wasm/src/index.js";
import { titleOf } from "../metrics.js";
import { inFull } from "../words.js";
import { groupName } from "../work/groups.js";

/** @import { Result } from "../session.js" */

/**
 * Each gives the cell of a row of the scores, and perhaps that of its difference from the baseline.
 * @typedef {{title: string, cell: (i: number) => unknown, difference?: (i: number) => unknown}} Column
 */

const MOST_GROUPS = 200;

/** The rows of `scores` that are listed. @param {Result} result */
export const listedRows = ({ scores, choices }) => [
  ...scores.key.slice(0, (MOST_GROUPS + 1) * choices.models.length).keys(),
];

/** On a phone, a long name breaks between its words. @param {string} name */
const breakable = (name) => name.split(/(?<=_)/).map((word) => html`${word}<wbr />`);

/** @type {(x: number, text: string) => unknown} */
const number = (x, text) => html`<data value=${x}>${text}</data>`;

/** @type {(result: Result, allDigits: boolean) => Column[]} */
function columnsOf({ scores, choices }, allDigits) {
  /** @type {(field: string, i: number, isSigned?: boolean) => unknown} */
  function estimate(field, i, isSigned) {
    const values = ["", "_low", "_high"].map((end) => scores[field + end]?.[i] ?? NaN);
    const [x, low, high] = values;
    const texts = allDigits ? values.map(inFull) : formatInterval(x, low, high).split(/[ [\],]+/);
    const ends = html`${number(low, texts[1])} to ${number(high, texts[2])}`;
    const interval = html`<small>${Number.isNaN(low) ? "no interval" : ends}</small>`;
    return html`${number(x, `${isSigned && x > 0 ? "+" : ""}${texts[0]}`)}
    ${`${field}_low` in scores ? interval : ""}`;
  }
  /** @type {(p: number, nCompared?: number) => string} */
  const pText = (p, nCompared) => (allDigits ? inFull(p) : formatP(p, { nCompared }));

  /** @type {(field: string, i: number) => unknown} */
  function difference(field, i) {
    const { length } = choices.models;
    const [ps, first] = [scores[`${field}_p`], i - (i % length)];
    const text = pText(ps[i], ps.slice(first, first + length).filter(Number.isFinite).length || 1);
    return html`${estimate(`${field}_diff`, i, true)}
      <small>p ${text.startsWith("<") ? "" : "= "}${number(ps[i], text)}</small>`;
  }
  /** @type {(field: string, title: string, cell?: (x: any, i: number) => unknown) => Column[]} */
  const ifGiven = (field, title, cell = (x) => number(x, x.toLocaleString("en"))) =>
    field in scores ? [{ title, cell: (i) => cell(scores[field][i], i) }] : [];
  const metrics = choices.scored.map(({ asked }) => ({
    title: titleOf(asked),
    cell: (/** @type {number} */ i) => estimate(asked, i),
    difference: (/** @type {number} */ i) => difference(asked, i),
  }));
  return [
    ...ifGiven("rank", "Rank"),
    ...ifGiven("couldBeBest", "Could be best", (isIn) => (isIn ? html`<b>yes</b>` : "no")),
    ...ifGiven("n", "n"),
    ...ifGiven("nRatio", "Ratios"),
    ...ifGiven("nSeries", "Series"),
    ...metrics,
    ...ifGiven("p", "p", (p) => number(p, pText(p))),
    ...ifGiven("winRate", "Win rate", (_, i) => estimate("winRate", i)),
  ];
}

/** @type {(result: Result, allDigits: boolean) => unknown} */
export function scoreTable(result, allDigits) {
  const { scores, choices, rows } = result;
  const { baseline, group, models } = choices;
  const groups = rows.byGroup?.groups;
  const columns = columnsOf(result, allDigits);
  // The card's heading names a lone prediction.
  const hasRowForEachGroup = groups && models.length === 1;

  /** @param {number} i */
  function lines(i) {
    const [key, prediction] = [scores.key[i], scores.prediction[i]];
    const label = groups && (key < 0 ? "All rows" : groupName(groups, key));
    const heading = html`
      <tr class="group">
        <th scope="row">${key < 0 ? label : `${group} ${label}`}</th>
        <td colspan=${columns.length}></td>
      </tr>
    `;
    const difference = () => html`
      <tr class="difference">
        <th scope="row"><span class="unseen">${prediction}</span> minus ${breakable(baseline)}</th>
        ${columns.map((column) => html`<td>${column.difference?.(i)}</td>`)}
      </tr>
    `;
    const isFirst = key !== scores.key[i - 1];
    return html`
      ${label && isFirst && !hasRowForEachGroup ? heading : ""}
      <tr class=${key < 0 && hasRowForEachGroup ? "pooled" : ""}>
        <th scope="row">${breakable(hasRowForEachGroup ? label : prediction)}</th>
        ${columns.map(({ cell }) => html`<td>${cell(i)}</td>`)}
      </tr>
      ${baseline && baseline !== prediction ? difference() : ""}
    `;
  }
  return html`
    <table id="scores">
      <thead>
        <tr>
          <th scope="col">${hasRowForEachGroup ? group : "Prediction"}</th>
          ${columns.map(({ title }) => html`<th scope="col">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${listedRows(result).map(lines)}
      </tbody>
    </table>
  `;
}
