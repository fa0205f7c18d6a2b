// What a row's label claims, and whether the row's numbers hold that.
import { numberParts, WORDS } from "./spelling.js";

/**
 * @typedef {{n: number, total: number}[]} Sums of the numbers in each scored column
 * @typedef {{column: number, claim: string}} Label whose claim is "" once it is known to be data
 */

const SUM_OR_MEAN = `(${WORDS.claims.sum}|${WORDS.claims.mean}|overall)`;
const CLAIMS = Object.entries(WORDS.claims)
  .map(([claim, words]) => [claim, `${WORDS.beforeClaim}(${words})${WORDS.afterClaim}`])
  .concat([["either", `${SUM_OR_MEAN}:? .+|.+ ${SUM_OR_MEAN}:?`]])
  .map(([claim, words]) => ({ claim, words: new RegExp(`^(${words})$`, "i") }));
// Of two labels in a row, as in "SD, Total", the one whose claim comes first here counts.
const SUMMING = ["sum", "mean", "either", "overall"];
const STATISTICS = ["n", "min", "max", "sd", "other"];
export const RANKED = [...SUMMING, ...STATISTICS];
const SHARE_OF_SD = 0.02;
export const [FAILS, AGREES, PROVES] = [0, 1, 2]; // zeros, or the copy of one row, only agree

/** @param {string} cell */
export const claimOf = (cell) =>
  /[^ -9]/.test(cell) ? CLAIMS.find(({ words }) => words.test(cell.trim()))?.claim : undefined;

/** @param {Label} label */
export const sumsUp = ({ claim }) => SUMMING.includes(claim);

/** @param {Label} label */
export const isStatistic = ({ claim }) => STATISTICS.includes(claim);

/** @type {(a: Sums, b: Sums, sign?: number) => Sums} */
export const plus = (a, b, sign = 1) =>
  a.map(({ n, total }, j) => ({ n: n + sign * b[j].n, total: total + sign * b[j].total }));

/** All that is kept of the rows that are samples. */
export class Tally {
  nRows = 0;

  /** @param {number} length */
  constructor(length) {
    const empty = { n: 0, total: 0, squares: 0, nNonzero: 0, low: Infinity, high: -Infinity };
    this.columns = Array.from({ length }, () => ({ ...empty }));
  }

  /** @param {number[]} values of one row */
  add(values) {
    this.nRows++;
    for (const [j, x] of values.entries()) {
      if (Number.isNaN(x)) continue;
      const column = this.columns[j];
      column.n++;
      column.total += x;
      column.squares += x * x;
      column.nNonzero += Number(x !== 0);
      column.low = Math.min(column.low, x);
      column.high = Math.max(column.high, x);
    }
  }

  sds(ddof = 1) {
    return this.columns
      .map(({ n, total, squares }) => Math.sqrt((squares - total ** 2 / n) / (n - ddof)))
      .map((sd) => (Number.isFinite(sd) ? sd : 0));
  }
}

/** A row whose label makes a claim. */
export class Mark {
  grade = FAILS;

  /**
   * @param {Label} label
   * @param {number} row
   * @param {string[]} cells the scored ones
   * @param {number[]} values
   * @param {Tally} above the unmarked rows
   */
  constructor(label, row, cells, values, above) {
    this.label = label;
    this.row = row;
    this.values = values;
    /** Zeros prove nothing, and one number too little. */
    this.isTelling = values.filter(Boolean).length >= Math.min(2, values.length);
    this.terms = values.map((x) => (Number.isNaN(x) ? { n: 0, total: 0 } : { n: 1, total: x }));
    /** Of the last digit that each value is printed with. */
    this.units = cells
      .map(numberParts)
      .map((parts) => 10 ** (Number(parts?.exponent ?? 0) - (parts?.fraction?.length ?? 0)));
    this.nAbove = above.nRows;
    /** Rows that stand together, with their labels in one column, have the same. */
    this.place = `${above.nRows} ${label.column}`;
    this.above = above.columns.map(({ n, total }) => ({ n, total }));
  }

  /**
   * Whether it is the sum or the mean of these rows, as it claims.
   * @type {(rows: Sums, sds: number[]) => number}
   */
  sumsUp(rows, sds) {
    if (!sumsUp(this.label)) return FAILS;
    const [counts, totals] = [rows.map((x) => x.n), rows.map((x) => x.total)];
    const means = rows.map(({ n, total }) => total / n);
    const asSum = this.label.claim === "mean" ? FAILS : this.#equals(totals, sds, counts);
    const asMean = this.label.claim === "sum" ? FAILS : this.#equals(means, sds);
    return Math.min(Math.max(asSum, asMean), Math.max(...counts));
  }

  /**
   * Whether it is the statistic of these rows that it claims to be.
   * @param {Tally} rows
   */
  describes(rows) {
    const [sds, { claim }] = [rows.sds(), this.label];
    if (rows.nRows < 2) return FAILS;
    if (claim === "sd") return Math.max(this.#equals(sds, sds), this.#equals(rows.sds(0), sds));
    if (claim === "n") sds.fill(0);
    else if (claim !== "min" && claim !== "max") return FAILS;
    const targets = rows.columns.map(({ n, low, high }) => ({ n, min: low, max: high })[claim]);
    return this.#equals(targets, sds);
  }

  /**
   * To its printed digits, whose errors add up in a sum.
   * @type {(targets: number[], sds: number[], nTerms?: number[]) => number}
   */
  #equals(targets, sds, nTerms) {
    let nEqual = 0;
    for (const [j, value] of this.values.entries()) {
      const room = Math.min(this.units[j], SHARE_OF_SD * sds[j]) * Math.sqrt(nTerms?.[j] ?? 1);
      if (Math.abs(value - targets[j]) <= room + 1e-9 * Math.abs(value)) nEqual++;
      else if (!Number.isNaN(value)) return FAILS;
    }
    if (nEqual < Math.min(2, sds.length)) return FAILS;
    return this.isTelling ? PROVES : AGREES;
  }
}
