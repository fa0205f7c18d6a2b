// The choice of rows: filters, missing values, totals and hidden rows.
import { html } from "lit-html";
import { doubtAbout, testsOf } from "../filters.js";
import { quoted } from "../reader/index.js";
import { choose, state } from "../session.js";
import { among, button, checkbox, hintLine, menu, menuField, panel } from "./controls.js";
import { removeButton, textField, textInput } from "./controls.js";

/** @import { Choices } from "../choices.js" */
/** @import { Filter } from "../filters.js" */
/** @import { Outline } from "../work/outline.js" */
/** @import { Option } from "./controls.js" */

/** @type {Option[]} */
const OPERATORS = [["==", "="], ["!=", "≠"], "<", ["<=", "≤"], ">", [">=", "≥"]];
/** @type {Option[]} */
const TOTALS = [
  ["", "Leave out on proof, or ask"],
  ["drop", "Leave out"],
  ["keep", "Keep"],
];

/** A comma between two digits is a decimal mark. @param {string} text */
const codesIn = (text) =>
  text
    .split(/;|,(?!\d)|(?<!\d),/)
    .map((code) => code.trim())
    .filter(Boolean);

/** @type {(filters: Filter[], i: number, outline: Outline) => unknown} */
function filterLine(filters, i, { names, suggestions }) {
  const [filter, name] = [filters[i], `filter ${i + 1}`];
  const set = (/** @type {Partial<Filter>} */ change) =>
    choose({ filters: filters.with(i, { ...filter, ...change }) });
  const hint = doubtAbout(filter, state.rows?.decimal)?.text;
  const looks = { hint, placeholder: "Value", list: `values-${i}` };
  return html`<div class="filter">
    ${menu(`Column of ${name}`, among("Column…", names), filter.column, (column) => set({ column }))}
    ${menu(`Test of ${name}`, OPERATORS, filter.operator, (operator) => set({ operator }))}
    ${textInput(`Value of ${name}`, filter.value, (value) => set({ value }), looks)}
    <datalist id="values-${i}">
      ${suggestions.get(filter.column)?.map((value) => html`<option value=${value}></option>`)}
    </datalist>
    ${removeButton(name, () => choose({ filters: filters.toSpliced(i, 1) }))}
    ${hintLine(`Value of ${name}`, hint)}
  </div>`;
}

/** All that is set, since the panel is often folded. @param {Choices} choices */
const gistOf = ({ filters, missing, omit, totals, allRows, visibleRows }) =>
  [
    ...testsOf(filters),
    missing.length && `${missing.join(", ")} as missing`,
    omit && "gaps left out",
    totals && `totals ${totals === "keep" ? "kept" : "left out"}`,
    allRows && "doses kept",
    visibleRows && "only visible",
  ]
    .filter(Boolean)
    .join("; ") || "no filter";

/** @type {(choices: Choices, outline: Outline) => unknown} */
export function rowPicker(choices, outline) {
  const { filters, missing, omit, totals, allRows, visibleRows } = choices;
  const blank = { column: "", operator: "==", value: "" };
  const unused = state.rows?.unusedCodes ?? [];
  const hint = unused.length ? `No cell holds ${unused.map(quoted).join(" or ")}.` : "";
  const setCodes = (/** @type {string} */ text) => choose({ missing: codesIn(text) });
  const setTotals = (/** @type {any} */ totals) => choose({ totals });
  return panel(
    "Rows",
    gistOf(choices),
    html`
      ${filters.map((_, i) => filterLine(filters, i, outline))}
      ${button("Add a filter", () => choose({ filters: [...filters, blank] }), "quiet add")}
      ${checkbox("Leave out rows with a missing value", omit, (omit) => choose({ omit }))}
      ${textField("Codes for a missing value", missing.join("; "), setCodes, { hint, placeholder: "<LOQ; -999" })}
      ${menuField("Rows that may be totals", TOTALS, totals, setTotals)}
      ${checkbox("Keep totals, doses and censored points", allRows, (allRows) => choose({ allRows }))}
      ${outline.sheet && checkbox("Leave out rows that the sheet hides", visibleRows, (visibleRows) => choose({ visibleRows }))}
    `,
  );
}
