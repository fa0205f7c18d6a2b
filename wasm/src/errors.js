/**
 * Input that cannot be scored. Its fields say what its message says, for programs to read.
 * @example
 * try { score([1, 2], [1, null]); } catch ({ kind, argument, row }) {
 *   console.log(kind, argument, row); // missing yPred 1
 * }
 */
export class N4mError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {number} [row]
   * @param {{kind?: string, argument?: string, column?: number, member?: number, level?: number}} [details]
   */
  constructor(message, status, row, { kind = "other", argument, column, member, level } = {}) {
    super(message);
    this.name = "N4mError";
    /** The status of the C library. */
    this.status = status;
    /** What is wrong, such as "missing", "infinite", "unknown_metric" or "other". */
    this.kind = kind;
    /** The name of the argument at fault, if one is. */
    this.argument = argument;
    /** The row of the value at fault, from 0, if there is one. */
    this.row = row;
    /** Its column, if its argument has several. */
    this.column = column;
    /** The member of an ensemble or the quantile that is at fault, from 0. */
    this.member = member;
    /** The level of that quantile, or one that is lacking. */
    this.level = level;
  }
}
