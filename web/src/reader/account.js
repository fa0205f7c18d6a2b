// What the reader tells of the lines that it does not give as rows.

/**
 * Why lines are left out. Each reads on from "3 rows left out".
 */
export const REASONS = {
  note: "as a title or note",
  empty: "as empty",
  header: "for repeating the header",
  units: "as units",
  otherTable: "as part of another table",
  total: "as a total",
  noObservation: "without an observation",
  censored: "as censored",
};

/**
 * @typedef {object} LeftOut
 * @property {string} reason one of `REASONS`, perhaps with the test that showed it, in brackets
 * @property {number[]} lines from 1
 */

/** @type {(account: LeftOut[], reason: string, line: number) => void} */
export function leaveOut(account, reason, line) {
  const known = account.find((each) => each.reason === reason);
  if (known) known.lines.push(line);
  else account.push({ reason, lines: [line] });
}

/**
 * What would settle a question: options to add to those of `readTable` or of `select`.
 * @typedef {{header?: number | false, separator?: string, decimal?: string, allRows?: true,
 *   totals?: "keep" | "drop", missing?: string[], where?: string[]}} Answer
 */

/** A text whose table cannot be found for certain. `line` is the one at fault, if any. */
export class ReadError extends Error {
  /**
   * @param {string} problem
   * @param {number} [line]
   * @param {"header" | "width" | "quote" | "other"} [kind]
   * @param {Answer[]} [answers]
   */
  constructor(problem, line, kind = "other", answers = []) {
    super(line ? `Line ${line} ${problem}.` : `${problem}.`);
    this.line = line;
    this.kind = kind;
    this.answers = answers;
  }
}
