// Finds the summaries that people add to a table, by the rule of docs/files.md.
// A label claims a statistic, and the numbers prove it.
import { isFilled, numberParts, WORDS } from "./spelling.js";

/**
 * @typedef {{totals: number[], counts: number[]}} Sums of each column's numbers
 * @typedef {{row: number, values: number[], units: number[], bases: Sums[], above: number}} Marked
 *   `units` are those of its last digits, and `above` counts the ordinary rows
 * @typedef {{claim: string, column: number, rows: Marked[], misses: Set<string>,
 *   hasFallen: boolean}} Label
 */

const SUM_OR_MEAN = `(${WORDS.claims.sum}|${WORDS.claims.mean}|overall)`;
const CLAIMS = Object.entries(WORDS.claims)
  .map(([claim, words]) => [claim, `${WORDS.beforeClaim}(${words})${WORDS.afterClaim}`])
  .concat([["either", `${SUM_OR_MEAN}:? .+|.+ ${SUM_OR_MEAN}:?`]])
  .map(([claim, words]) => ({ claim, words: new RegExp(`^(${words})$`, "i") }));
const LEADING = ["sum", "mean", "overall", "either"]; // the others count only below one, or last
const CLOSING_ROWS = 20;
const SHARE_OF_SD = 0.02;
const [FAILS, AGREES, PROVES] = [0, 1, 2]; // zeros, or the copy of one row, only agree

/** @param {string} cell */
const claimOf = (cell) =>
  /[^ -9]/.test(cell) ? CLAIMS.find(({ words }) => words.test(cell.trim()))?.claim : undefined;

/** @type {(sums: Sums, values: number[], sign?: number) => Sums} */
const plus = ({ totals, counts }, values, sign = 1) => ({
  totals: totals.map((x, j) => x + sign * (values[j] || 0)),
  counts: counts.map((n, j) => (Number.isNaN(values[j]) ? n : n + sign)),
});

/** @type {(row: Marked, targets: number[], sds: number[], counts?: number[]) => number} */
function equals({ values, units }, targets, sds, counts) {
  const columns = [...values.keys()].filter((j) => !Number.isNaN(values[j]));
  const isNear = (/** @type {number} */ j) =>
    Math.abs(values[j] - targets[j]) <=
    Math.min(units[j], SHARE_OF_SD * sds[j]) * Math.sqrt(counts?.[j] ?? 1) +
      1e-9 * Math.abs(values[j]);
  if (columns.length < Math.min(2, values.length) || !columns.every(isNear)) return FAILS;
  return columns.some((j) => values[j]) ? PROVES : AGREES;
}

/** @type {(row: Marked, claim: string, sums: Sums, sds: number[]) => number} */
function holds(row, claim, { totals, counts }, sds) {
  const means = totals.map((total, j) => total / counts[j]);
  const isSum = claim === "mean" ? FAILS : equals(row, totals, sds, counts);
  const grade = Math.max(isSum, claim === "sum" ? FAILS : equals(row, means, sds));
  return Math.min(grade, Math.max(...counts));
}

/**
 * @param {string[][]} rows of one table
 * @param {Float64Array[]} columns the numbers of its scored columns
 * @param {number[]} scored their places
 * @param {number[]} labelling the places where a label may be a claim
 * @returns {{totals: number[], asked: number[], below: number}} rows from `below` on are in doubt
 */
export function findTotals(rows, columns, scored, labelling) {
  const labelled = labelsOf(rows, scored, labelling);
  const valuesOf = (/** @type {number} */ i) => columns.map((column) => column[i]);
  /** @type {(row: number, bases: Sums[], above: number) => Marked} */
  const marked = (row, bases, above) => {
    const parts = scored.map((j) => numberParts(rows[row][j]));
    const units = parts.map((x) => +`1e${+(x?.exponent ?? 0) - (x?.fraction?.length ?? 0)}`);
    return { row, values: valuesOf(row), units, bases, above };
  };
  const none = { totals: columns.map(() => 0), counts: columns.map(() => 0) };
  const closing = Math.max(labelled.findLastIndex((x) => !x) + 1, rows.length - CLOSING_ROWS);
  /** @type {number[]} */
  const plain = [];
  /** @type {Map<number, Sums>} other labels may be samples, so each column has a run of all rows */
  const since = new Map();
  let [ordinary, run, every, ledColumn, wasMarked] = [none, none, none, -1, false];
  for (const [i, label] of labelled.entries()) {
    const [values, leads] = [valuesOf(i), LEADING.includes(label?.claim ?? "")];
    if (!label || leads) ledColumn = label?.column ?? -1;
    const isMarked = label?.column === ledColumn || i >= closing;
    let hasHeld = false;
    if (label && !isMarked) label.hasFallen = true;
    if (label && !label.hasFallen) {
      const row = marked(i, [ordinary, run, since.get(label.column) ?? every], plain.length);
      const loose = values.map(() => Infinity);
      label.rows.push(row);
      const grade = Math.max(...row.bases.map((base) => holds(row, label.claim, base, loose)));
      hasHeld = leads && grade === PROVES;
      if (leads && !grade && label.claim !== "sum")
        label.hasFallen = label.misses.add(`${values}`).size > 2;
    }
    every = plus(every, values);
    for (const [j, sums] of since) since.set(j, plus(sums, values));
    if (label && hasHeld) since.set(label.column, none);
    if (!isMarked) [ordinary, run] = [plus(ordinary, values), plus(wasMarked ? none : run, values)];
    if (!isMarked) plain.push(i);
    wasMarked = isMarked;
  }

  const { sds, targets } = statistics(columns, plain);
  /** @param {Label} label */
  function grade({ claim, rows: own, hasFallen }) {
    const others = own.reduce((sums, row) => plus(sums, row.values, -1), every);
    const room = claim === "n" ? sds.map(() => 0) : sds;
    const grades = new Set(
      own.map((row) =>
        LEADING.includes(claim)
          ? Math.max(...[...row.bases, ordinary, others].map((x) => holds(row, claim, x, sds)))
          : row.above === plain.length && plain.length > 1
            ? Math.max(FAILS, ...(targets[claim] ?? []).map((x) => equals(row, x, room)))
            : FAILS,
      ),
    );
    return hasFallen || grades.has(FAILS) ? FAILS : Math.max(...grades);
  }
  const labels = [...new Set(labelled)].flatMap((label) => (label?.rows.length ? [label] : []));
  const grades = labels.map(grade);
  const sure = new Set(labels.filter((_, k) => grades[k] === PROVES).map((x) => x.column));
  const agreeing = new Set(labels.filter(({ column }, k) => grades[k] && sure.has(column)));
  const proven = new Set(
    [...agreeing].filter((x) => x.rows.some((row) => row.values.some(Boolean))),
  );
  const found = [...proven].flatMap((label) => label.rows);
  /** @type {Map<string, number>} the first of the summaries that stand together in a column */
  const places = new Map();
  for (const { column, rows: own } of proven)
    for (const { row, above } of own)
      places.set(`${above} ${column}`, Math.min(row, places.get(`${above} ${column}`) ?? row));
  const asked = [];
  for (const label of labels.filter((label) => !proven.has(label))) {
    const { claim, column, rows: own, hasFallen } = label;
    const isOuter = own.length === 1 && plain.length > 0 && own[0].above % plain.length === 0;
    if (!LEADING.includes(claim) && !hasFallen)
      for (const row of own) {
        const first = places.get(`${row.above} ${column}`);
        if (first !== undefined)
          (row.row > first && row.above === plain.length ? found : asked).push(row);
      }
    else if (
      claim === "sum" ||
      (["mean", "overall"].includes(claim) && isOuter) ||
      agreeing.has(label)
    )
      for (const row of own) asked.push(row);
  }

  // A last row without a claim may be the sum of the others. A claim that is grouped by is a name.
  const last = rows.length - 1;
  if (!labelled[last] && !rows[last].some(claimOf)) {
    const before = statistics(columns, plain.slice(0, -1));
    const row = marked(last, [], 0);
    if (before.haveOneSign && holds(row, "sum", plus(ordinary, row.values, -1), before.sds))
      asked.push(row);
  }
  const end = found.reduce((most, row) => Math.max(most, row.above), 0);
  const closer = [...proven].find(
    ({ claim, rows: [row, another] }) =>
      !another &&
      row.above === end &&
      end < plain.length &&
      holds(row, claim, row.bases[0], sds) === PROVES,
  )?.rows[0];
  if (closer) asked.push(closer);
  const below = closer?.row ?? Infinity;
  return { totals: found.map(({ row }) => row), asked: asked.map(({ row }) => row), below };
}

/**
 * The first claim of each row. Its label is empty if all is, left of the numbers.
 * @type {(rows: string[][], scored: number[], labelling: number[]) => (Label | undefined)[]}
 */
function labelsOf(rows, scored, labelling) {
  const left = [...Array(Math.min(...scored)).keys()];
  const mayBeEmpty = left.length > 0 && left.every((j) => labelling.includes(j));
  const labels = new Map();
  return rows.map((row) => {
    const column = labelling.find((j) => claimOf(row[j]));
    if (column === undefined && (!mayBeEmpty || left.some((j) => isFilled(row[j])))) return;
    const text = row[column ?? 0].trim().toLowerCase();
    const label = {
      claim: claimOf(text) ?? "either",
      column: column ?? 0,
      rows: [],
      misses: new Set(),
    };
    const key = `${label.column} ${text}`;
    return labels.get(key) ?? labels.set(key, { ...label, hasFallen: false }).get(key);
  });
}

/**
 * @param {Float64Array[]} columns
 * @param {number[]} rows
 */
function statistics(columns, rows) {
  const all = columns.map((x) => rows.map((i) => x[i]).filter((value) => !Number.isNaN(value)));
  const sum = (/** @type {number[]} */ x) => x.reduce((a, b) => a + b, 0);
  const spreads = all.map((x) => ((mean) => sum(x.map((y) => (y - mean) ** 2)))(sum(x) / x.length));
  const [sds, wholeSds] = [1, 0].map((less) =>
    all.map((x, j) => Math.sqrt(spreads[j] / (x.length - less)) || 0),
  );
  const min = all.map((x) => x.reduce((a, b) => Math.min(a, b), Infinity));
  const max = all.map((x) => x.reduce((a, b) => Math.max(a, b), -Infinity));
  /** @type {Record<string, number[][]>} */
  const targets = { n: [all.map((x) => x.length)], min: [min], max: [max], sd: [sds, wholeSds] };
  const haveOneSign = all.every(
    (x, j) => (min[j] >= 0 || max[j] <= 0) && x.filter(Boolean).length >= 3,
  );
  return { sds, targets, haveOneSign };
}
