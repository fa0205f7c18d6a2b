// Sorts the lines of a text: each is blank, a row, or left out for a reason.
import { leaveOut, ReadError, REASONS } from "./account.js";
import { uncommented } from "./header.js";
import { count, folded, isComment, isFilled, isMissing, isNonmemTitle } from "./spelling.js";
import { isNumber, WORDS } from "./spelling.js";

/** @import { Row } from "./spelling.js" */

const ROW = "row";
const [NOTE, UNIT] = [new RegExp(`^(${WORDS.note})`), new RegExp(`^(${WORDS.unit})$`)];
const COMMENT = new RegExp(`^${WORDS.comment}`);
const SECOND_HEADER =
  "is a second header with another order, and no rows stand between them; put each above its own rows";

const textOf = (/** @type {Row} */ row) => row.join(" ").trim().replace(/\s+/g, " ");
const piecesOf = (/** @type {Row} */ row) => textOf(row).split(/[\s,;|]+/);

export class Sorter {
  /** @type {Row[]} */ rows = [];
  /** @type {number[]} */ lines = [];
  /** @type {number[]} */ starts = [0];
  /** @type {number[]} rows that start with "#" */ commented = [];
  /** @type {import("./account.js").LeftOut[]} */ leftOut = [];

  /** @type {number[]} of the columns below a header that has another */
  #order = [];
  #titles = new Set();
  #hasRows = false;
  #isElsewhere = false;
  #followsTitle = false;
  #followsBlank = false;
  #header;
  #folded;
  #isNonmem;

  /**
   * @param {import("./header.js").Header} header
   * @param {import("./header.js").Lines} above
   * @param {{isNonmem: boolean, isSure: boolean}} known `isSure` if the user named the header
   */
  constructor(header, above, { isNonmem, isSure }) {
    this.#header = header;
    this.#folded = header.cells.map(folded);
    this.#isNonmem = isNonmem;
    const starts = above.filter(([, row]) => isNonmemTitle(row)).map(([line]) => line);
    for (const [line, row] of above) {
      const isElsewhere = starts[0] < line && line < starts[starts.length - 1];
      if (!isElsewhere && !isSure) this.#checkTitle(line, row);
      this.#titles.add(textOf(row));
      leaveOut(this.leftOut, isElsewhere ? REASONS.otherTable : REASONS.note, line);
    }
  }

  /** @type {(line: number, row: Row) => void} */
  add(line, row) {
    const isBlank = !row.some(isFilled);
    const kind = isBlank ? REASONS.empty : this.#kind(line, row);
    this.#followsBlank = isBlank;
    if (kind === REASONS.header && !this.#isNonmem) this.starts.push(this.rows.length);
    if (kind !== ROW)
      return isBlank && row.length < 2 ? undefined : leaveOut(this.leftOut, kind, line);
    const [n, header] = [this.#order.length, this.#header];
    const shift = header.names.length - n; // for row names
    const ordered = n ? row.map((cell, j) => row[shift + this.#order[j - shift]] ?? cell) : row;
    const aligned = header.aligned(ordered);
    if (!aligned || row.length < n) {
      const answers = header.separator === " " && !header.isDeclared ? [{ separator: " " }] : [];
      throw new ReadError(header.misfit(row), line, "width", answers);
    }
    this.#hasRows = true;
    this.rows.push(aligned);
    this.lines.push(line);
  }

  /** @type {(line: number, row: Row) => string} */
  #kind(line, row) {
    const [header, followsTitle] = [this.#header, this.#followsTitle];
    if ((this.#followsTitle = isNonmemTitle(row))) return REASONS.note;
    const mayRepeat = !isNumber(row[0]) || this.#folded.includes(row[0].trim());
    const order = mayRepeat && this.#orderOf(uncommented(row, header.separator));
    if (order) {
      if (String(order) !== String(this.#order) && !this.#hasRows)
        throw new ReadError(SECOND_HEADER, line, "header");
      [this.#order, this.#isElsewhere] = [order, false];
      this.#hasRows &&= this.#isNonmem;
      return REASONS.header;
    }
    const hasNumber = row.some(isNumber);
    if ((this.#isElsewhere ||= followsTitle && !hasNumber)) return REASONS.otherTable;
    const aligned = header.aligned(row);
    if (header.hasComments && COMMENT.test(row[0])) {
      if (isComment(row) || !(aligned && hasNumber)) return REASONS.note;
      this.commented.push(this.rows.length);
    }
    if (aligned && hasNumber && header.separator !== " ") return ROW; // as most lines are
    const [text, filled] = [textOf(row), row.filter(isFilled)];
    const numeric = header.numeric.flatMap((j) => aligned?.[j]?.trim() ?? []);
    if (NOTE.test(text) && (numeric.length || !aligned)) {
      const isProse = header.separator === " " && count(numeric, isNumber) < 2;
      if (isProse || !(hasNumber || (aligned && filled.length > 1))) return REASONS.note;
    }
    if (this.#titles.has(text) && !(aligned && hasNumber)) return REASONS.note;
    if (hasNumber) return ROW;
    if (!this.#hasRows && areUnits(numeric.filter(isFilled), row)) return REASONS.units;
    // With two numbers or two names, it may belong to a table of another layout.
    const words = [...new Set([...piecesOf(row), ...filled].map(folded))];
    if (count(piecesOf(row), isNumber) > 1 || count(words, (x) => this.#folded.includes(x)) > 1)
      return ROW;
    const isApart = !aligned || (this.#followsBlank && filled.length === 1 && numeric.length);
    return isApart && /^[`=_-]| /.test(text) ? REASONS.note : ROW;
  }

  /**
   * Nothing unless the cells are the header's, and empty if they have its order.
   * @param {Row} cells
   */
  #orderOf(cells) {
    const ours = this.#folded;
    if (cells.length !== ours.length || !ours.includes(folded(cells[0]))) return;
    const theirs = cells.map(folded);
    if (cells.every(isNumber) || String(theirs.toSorted()) !== String(ours.toSorted())) return;
    return theirs.every((x, j) => x === ours[j]) ? [] : ours.map((x) => theirs.indexOf(x));
  }

  /**
   * Sorting a file moves its header, and brings the headers of joined files together.
   * @type {(line: number, row: Row) => void}
   */
  #checkTitle(line, row) {
    if (this.#orderOf(row)?.length) throw new ReadError(SECOND_HEADER, line, "header");
    const [header, pieces] = [this.#header, piecesOf(row)];
    if (row.length === 1 && this.#orderOf(row[0].split(/[\t,;|]/)))
      throw new ReadError("starts a table with another separator; give each alone", line, "width");
    const isLong = row.length > header.names.length && header.separator !== " ";
    const cells = header.numeric.flatMap((j) => (isLong ? row : header.aligned(row))?.[j] ?? []);
    const n = count(cells, isNumber);
    const isData = n > 1 || (n && cells.every(isFilled) && header.separator !== " ");
    if ((isData || (pieces.length > 1 && pieces.every(isNumber))) && !isComment(row))
      throw new ReadError(
        "could be data but stands above the header; move the header to the top, or name its line",
        line,
        "header",
        [{ header: header.line }],
      );
  }
}

/**
 * Dashes may stand for missing values, unless they fill the whole row.
 * @type {(cells: Row, row: Row) => boolean}
 */
function areUnits(cells, row) {
  if (!cells.length || cells.some(isMissing)) return false;
  const isRule = !/[\p{L}\p{N}]/u.test(cells.join("")) && !cells.includes("%");
  return (isRule ? row.filter(Boolean) : cells).every((cell) => UNIT.test(cell.trim()));
}
