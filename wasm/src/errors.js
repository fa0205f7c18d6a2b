/** Input that cannot be scored. */
export class N4mError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {number} [row]
   */
  constructor(message, status, row) {
    super(message);
    this.name = "N4mError";
    /** The status of the C library. */
    this.status = status;
    /** The position of the row at fault, from 0, if there is one. */
    this.row = row;
  }
}
