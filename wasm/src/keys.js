// Numbers keys by value, in their order.
import { isArray } from "./columns.js";

/** @typedef {string | number | bigint | boolean | Date} Key */
/**
 * NaN, `null`, `undefined` and an invalid Date are the one missing key.
 * @template {Key} [K=Key]
 * @typedef {ArrayLike<K | null | undefined>} Keys
 */

/**
 * @typedef {object} Numbering
 * @property {Int32Array} codes for each row, the place of its key
 * @property {(Key | null)[]} keys the distinct ones, sorted, with a missing one last
 */

/** @param {Key} key */
const kindOf = (key) => (typeof key === "bigint" ? "number" : typeof key);

/** Text goes by code points, as in the other languages. @type {(a: Key, b: Key) => boolean} */
function precedes(a, b) {
  if (typeof a !== "string" || typeof b !== "string")
    return kindOf(a) === kindOf(b) ? a < b : kindOf(a) < kindOf(b);
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) < (b.codePointAt(i) ?? -1);
}

/** @type {(a: Key | null, b: Key | null) => number} */
const inOrder = (a, b) => (a !== null && (b === null || precedes(a, b)) ? -1 : 1);

/** Codes that run from 0 in the order in which keys first come. */
class Arrivals {
  /** @type {(Key | null)[]} */
  keys = [];
  /** @type {Map<unknown, number>} */
  codes = new Map();
  /** By their times, which are not the numbers of the same value. @type {Map<unknown, number>} */
  #codesOfDates = new Map();

  /**
   * For a key that is new, or is known by another value: 1 and 1n are one key.
   * @param {Key | null | undefined} given
   * @param {string} name
   * @param {number} row
   */
  codeOf(given, name, row) {
    const isDate = given instanceof Date;
    if (!isDate && Object(given) === given)
      throw new TypeError(`${name} has an object at row ${row}; use its text`);
    const double = isDate || typeof given === "bigint" ? Number(given) : NaN;
    const key = Number.isNaN(isDate ? double : given) ? null : (given ?? null);
    const value = Number.isFinite(double) && (isDate || BigInt(double) === key) ? double : key;
    const codes = isDate && key ? this.#codesOfDates : this.codes;
    let code = codes.get(value);
    if (code === undefined) codes.set(value, (code = this.keys.push(key) - 1));
    return code;
  }
}

/** @type {(given: Keys, name: string, length: number) => Numbering} */
export function numbered(given, name, length) {
  if (!isArray(given) || given.length !== length)
    throw new RangeError(`${name} must be an array with a key for each of the ${length} rows`);
  const arrivals = new Arrivals();
  const { keys, codes: known } = arrivals;
  const codes = new Int32Array(length);
  // Tables mostly have their keys in runs or in cycles. While they do, the key that followed the
  // last one before is tried first, which is much faster than a look-up.
  /** @type {number[]} */
  const followers = [-1];
  for (let row = 0, last = 0, isRegular = false; row < length; row++) {
    const key = given[row];
    let code = followers[last];
    if (!isRegular || key !== keys[code]) {
      code = known.get(key) ?? arrivals.codeOf(key, name, row);
      if (code === followers.length) followers.push(-1);
      isRegular = code === followers[last];
      followers[last] = code;
    }
    codes[row] = last = code;
  }
  const order = [...keys.keys()].sort((a, b) => inOrder(keys[a], keys[b]));
  const places = new Int32Array(keys.length);
  order.forEach((code, place) => (places[code] = place));
  return { codes: recoded(codes, places), keys: order.map((code) => keys[code]) };
}

/** Changes the codes in place. @type {(codes: Int32Array, by: ArrayLike<number>) => Int32Array} */
export function recoded(codes, by) {
  for (let row = 0; row < codes.length; row++) codes[row] = by[codes[row]];
  return codes;
}

/**
 * Numbers the combinations of several keys, sorted by the first, then by the second, and so on.
 * For each of those, `parts` has its key in every combination.
 * @param {Numbering[]} numberings
 */
export function combined([first, ...others]) {
  let { codes } = first;
  let parts = [first.keys];
  for (const next of others) {
    const size = next.keys.length;
    const pairs = new Float64Array(codes).map((code, row) => code * size + next.codes[row]);
    const both = numbered(pairs, "", pairs.length);
    const found = /** @type {number[]} */ (both.keys);
    codes = both.codes;
    parts = parts.map((keys) => found.map((pair) => keys[Math.floor(pair / size)]));
    parts.push(found.map((pair) => next.keys[pair % size]));
  }
  return { codes, parts, size: parts[0].length };
}

const UNLABELLED = -(2 ** 31); // from n4m/uncertainty.h

/** @type {(labels: Keys, length: number) => Int32Array} */
export function clustersOf(labels, length) {
  const { codes, keys } = numbered(labels, "cluster", length);
  const marked = keys.map((key, code) => (key === null ? UNLABELLED : code));
  return recoded(codes, marked);
}
