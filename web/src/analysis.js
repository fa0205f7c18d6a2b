// From a table and the chosen columns to all that the page shows.
import { N4mError, score, scoreGroups } from "../../wasm/src/index.js";
import { cloudOf } from "./cloud.js";
import { isMissing, readNumbers } from "./numbers.js";

/** @import { Table } from "./table.js" */

/**
 * Columns by their place; `group` is -1 for none.
 * @typedef {{truth: number, prediction: number, group: number, decimal: string, log: boolean,
 *   omit: boolean}} Choices
 */

const METRICS = ["rmse", "mae", "bias", "r2"];
const MOST_GROUPS = 200;

/** @type {(count: number, thing: string) => string} */
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** @param {Table} table */
export function firstGuess({ names, numeric }) {
  /** @type {(pattern: RegExp, other?: number) => number | undefined} */
  const named = (pattern, other) => numeric.find((j) => j !== other && pattern.test(names[j]));
  const truth =
    named(/true|truth|observed|measure|actual|^(dv|y|obs|conc)$/i) ?? numeric[numeric.length - 2];
  const others = numeric.filter((j) => j !== truth);
  const prediction = named(/^ipred$/i) ?? named(/pred|simul|fitted|hat$/i, truth);
  return { truth, prediction: prediction ?? others[others.length - 1] };
}

/**
 * In a NONMEM table, dose rows have a DV of 0 that was never measured.
 * @type {(table: Table, choices: Choices) => Table}
 */
function observationsOf(table, { truth, decimal }) {
  const upper = table.names.map((name) => name.toUpperCase());
  const flags = ["MDV", "EVID"].filter((name) => upper.includes(name));
  const columns = (flags.length ? flags : ["AMT"]).map((name) => upper.indexOf(name));
  if (upper[truth] !== "DV" || columns[0] < 0) return table;
  const values = readNumbers(table, columns, decimal);
  /** @type {(_: unknown, i: number) => boolean} */
  const kept = (_, i) => !values.some((v) => (flags.length ? v[i] : v[i] > 0));
  return { ...table, rows: table.rows.filter(kept), rowNumbers: table.rowNumbers.filter(kept) };
}

/** @type {(table: Table, choices: Choices, y: Float64Array, p: Float64Array, options: object) => import("../../wasm/src/index.js").Scores} */
function pooledScores({ names, rowNumbers }, { truth, prediction }, y, p, options) {
  try {
    return score(y, p, options);
  } catch (error) {
    if (!(error instanceof N4mError) || error.row === undefined) throw error;
    const name = names[error.message.startsWith("yTrue") ? truth : prediction];
    const problem = error.message.includes("is missing")
      ? "the value is missing. Fill it in, or tick “Leave out missing values”"
      : "the number is too large";
    throw new Error(`Row ${rowNumbers[error.row]}, column “${name}”: ${problem}.`);
  }
}

/**
 * @param {Table} whole
 * @param {Choices} choices
 */
export function analyse(whole, choices) {
  const { truth, prediction, group, log } = choices;
  const table = observationsOf(whole, choices);
  if (!table.rows.length) throw new Error("There are no rows to score.");
  const [y, p] = readNumbers(table, [truth, prediction], choices.decimal);
  const options = /** @type {const} */ ({
    metrics: METRICS,
    nanPolicy: choices.omit ? "omit" : "raise",
  });
  const pooled = pooledScores(table, choices, y, p, options);

  const labels =
    group < 0
      ? []
      : table.rows.map((row) =>
          isMissing(row[group] ?? "") ? "NA" : row[group].replaceAll("\u00a0", " ").trim(),
        );
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  const groups = group < 0 ? [] : scoreGroups(y, p, labels, options);
  groups.sort((a, b) => inOrder(String(a.key), String(b.key)));
  const keys = groups.map(({ key }) => String(key));

  const agreement = cloudOf(y, p, labels, keys, [log, log]);
  const residuals = cloudOf(
    p,
    p.map((value, i) => value - y[i]),
    labels,
    keys,
    [log, false],
  );
  const doses = whole.rows.length - table.rows.length;
  const hidden = pooled.n - agreement.count;
  const notes = [
    `${counted(pooled.n, "row")} scored`,
    doses && `${counted(doses, "row")} left out without an observation (by MDV, EVID or AMT)`,
    pooled.nOmitted && `${counted(pooled.nOmitted, "row")} left out as missing`,
    hidden && `${counted(hidden, "point")} ${log ? "≤ 0" : "out of range"} not plotted`,
    agreement.isDensity && "plots show density: darker is more points",
    groups.length > MOST_GROUPS &&
      `the first ${MOST_GROUPS} of ${counted(groups.length, "group")} are listed`,
  ];
  return {
    names: {
      truth: table.names[truth],
      prediction: table.names[prediction],
      group: table.names[group],
    },
    scores: [{ key: "All", ...pooled }, ...groups.slice(0, MOST_GROUPS)],
    notes: notes.filter(Boolean).join("; "),
    agreement,
    residuals,
    log,
  };
}

/** @typedef {ReturnType<typeof analyse>} Analysis */
