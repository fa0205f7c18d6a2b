// Counts, numbers and answers as people read and write them.

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** @param {import("./reader/account.js").LeftOut} leftOut */
export const leftOutInWords = ({ reason, lines }) =>
  `${counted(lines.length, "line")} left out ${reason}`;

/**
 * It loses its middle, since names often differ only at their ends.
 * @type {(text: string, most: number) => string}
 */
export function shortened(text, most) {
  const [letters, half] = [[...text], Math.floor((most - 1) / 2)];
  if (letters.length <= most) return text;
  return [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
}

/** A typed number with a decimal point; "" if it is none. @param {string} text */
export const plainNumber = (text) =>
  /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? text.replace(",", ".") : "";

/**
 * The two meanings of a typed 1,000, and of 1.000 beside decimal commas, each in a spelling that
 * has only one. Other text has none.
 * @type {(text: string, decimal?: string) => string[]}
 */
export function readingsOf(text, decimal) {
  const [, whole, mark, rest] = /^([+-]?[1-9]\d{0,2})([.,])(\d{3})$/.exec(text) ?? [];
  return whole && [mark, decimal].includes(",") ? [whole + rest, `${whole}.${rest}0`] : [];
}

/** @type {Record<string, string>} */
export const SIGNS = {
  "\t": "tab",
  ";": "semicolon",
  "|": "bar",
  ",": "comma",
  " ": "space",
  ".": "point",
};

/** The text of the button that gives it. @param {Partial<import("./choices.js").Wishes>} answer */
export function answerInWords({ sheet, header, separator, decimal, totals }) {
  if (sheet) return `Sheet ${sheet}`;
  if (header !== undefined) return header ? `The header is line ${header}` : "There is no header";
  if (separator) return `The separator is a ${SIGNS[separator]}`;
  if (decimal) return `The decimal mark is a ${SIGNS[decimal]}`;
  if (totals) return totals === "drop" ? "Leave it out as a total" : "Score it as a sample";
  return "Keep all rows, even doses and totals";
}

/** With all digits, and infinities as the command writes them. @param {number} x */
export const inFull = (x) => String(x).replace("Infinity", "Inf");

/**
 * Such as "lines 2–5, 9 and 14 more".
 * @param {number[]} lines ascending
 */
export function lineRanges(lines) {
  const MOST_RANGES = 8;
  const ranges = [];
  let end = 0;
  while (end < lines.length && ranges.length < MOST_RANGES) {
    const start = end++;
    while (lines[end] === lines[end - 1] + 1) end++;
    ranges.push(end - start > 1 ? `${lines[start]}–${lines[end - 1]}` : lines[start]);
  }
  const more = end < lines.length ? ` and ${(lines.length - end).toLocaleString("en")} more` : "";
  return `${lines.length > 1 ? "lines" : "line"} ${ranges.join(", ")}${more}`;
}
