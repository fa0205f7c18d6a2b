// Finds the summaries in a table. It keeps the rows whose labels make a claim, and a tally of the
// others.
import { claimOf, Mark, plus, RANKED, Tally } from "./claims.js";
import { isFilled } from "./spelling.js";
import { grouped, verdict } from "./summaries.js";

/** @import { Label } from "./claims.js" */

const FIRST_REVIEW = 16; // marks, and again as they double, so that labels that are data cost little

/**
 * @param {string[][]} rows of one table
 * @param {Float64Array[]} columns the numbers of its scored columns
 * @param {number[]} scored their places
 * @param {number[]} labelling the places where a label may be a claim
 * @param {number[]} keys the places that are grouped or filtered by
 * @returns {{totals: number[], asked: number[], below: number}} rows from `below` on are in doubt
 */
export function findTotals(rows, columns, scored, labelling, keys) {
  const plain = new Tally(scored.length);
  const valuesOf = (/** @type {number} */ row) => columns.map((column) => column[row]);
  const cellsOf = (/** @type {number} */ row) => scored.map((j) => rows[row][j]);
  /** @type {(label: Label, row: number) => Mark} */
  const marked = (label, row) => new Mark(label, row, cellsOf(row), valuesOf(row), plain);

  /** @type {Mark[]} */
  const marks = [];
  let nextReview = FIRST_REVIEW;
  for (const [row, label] of labelsOf(rows, scored, labelling).entries()) {
    if (label?.claim) marks.push(marked(label, row));
    else plain.add(valuesOf(row));
    if (marks.length === nextReview) {
      review(marks, plain);
      nextReview *= 2;
    }
  }
  const { proven, asked, closer } = verdict(marks, plain);

  // The last row may be the sum of three or more of one sign. A claim that is grouped by is a name.
  const last = marked({ column: 0, claim: "sum" }, rows.length - 1);
  const hasOneSign = plain.columns.every((x) => (x.low >= 0 || x.high <= 0) && x.nNonzero > 3);
  if (
    hasOneSign &&
    marks.at(-1)?.row !== last.row &&
    !keys.some((j) => claimOf(rows[last.row][j]))
  ) {
    let others = plus(plain.columns, last.terms, -1);
    for (const mark of marks) if (!proven.has(mark)) others = plus(others, mark.terms);
    if (last.sumsUp(others, plain.sds())) asked.push(last);
  }
  const rowsOf = (/** @type {Iterable<Mark>} */ some) => [...some].map(({ row }) => row);
  return { totals: rowsOf(proven), asked: rowsOf(asked), below: closer?.row ?? Infinity };
}

/**
 * A label that is nowhere a summary, in three rows or more, is data from now on.
 * @type {(marks: Mark[], plain: Tally) => void}
 */
function review(marks, plain) {
  const { proven, asked } = verdict(marks, plain);
  const standing = new Set([...proven, ...asked].map((mark) => mark.label));
  for (const [{ label }, , third] of grouped(marks, (mark) => mark.label))
    if (third && !standing.has(label)) label.claim = "";
}

/**
 * The label of each row that makes a claim. It is empty if all is, left of the numbers.
 * @type {(rows: string[][], scored: number[], labelling: number[]) => (Label | undefined)[]}
 */
function labelsOf(rows, scored, labelling) {
  const left = [...Array(Math.min(...scored)).keys()];
  const mayBeEmpty = left.length > 0 && left.every((j) => labelling.includes(j));
  const [labels, empty] = [new Map(), { column: 0, claim: "either" }];
  return rows.map((row) => {
    const rank = (/** @type {number} */ j) => RANKED.indexOf(claimOf(row[j]) ?? "");
    const [column] = labelling.filter((j) => claimOf(row[j])).sort((a, b) => rank(a) - rank(b));
    if (column === undefined)
      return mayBeEmpty && !left.some((j) => isFilled(row[j])) ? empty : undefined;
    const key = `${column} ${row[column].trim().toLowerCase()}`;
    if (!labels.has(key)) labels.set(key, { column, claim: claimOf(row[column]) });
    return labels.get(key);
  });
}
