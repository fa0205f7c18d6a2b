// Numbers the keys of groups, by value.
import { isArray } from "./columns.js";

/** @typedef {string | number | bigint | boolean} Key */
/**
 * NaN, `null` and `undefined` are the one missing key.
 * @template {Key} [K=Key]
 * @typedef {ArrayLike<K | null | undefined>} Keys
 */

/**
 * @typedef {object} Groups
 * @property {Int32Array} codes
 * @property {Int32Array} [trainCodes]
 * @property {number} size with those that only the training has
 * @property {[Key | null, number][]} sorted the rows' keys, each with its code
 */

/** 1 and 1n are one key. @param {Key | null} key */
function valueOf(key) {
  const double = typeof key === "bigint" ? Number(key) : NaN;
  return Number.isFinite(double) && BigInt(double) === key ? double : key;
}

/** @param {Key} key */
const kindOf = (key) => (typeof key === "bigint" ? "number" : typeof key);

/** @type {(a: [Key | null, number], b: [Key | null, number]) => number} */
function inOrder([a], [b]) {
  if (a === null || b === null) return a === null ? 1 : -1;
  return (kindOf(a) === kindOf(b) ? a < b : kindOf(a) < kindOf(b)) ? -1 : 1;
}

/**
 * For a key that is new, or is known by another value.
 * @param {Key | null} given
 * @param {string} name
 * @param {number} row
 * @param {Map<Key | null, [Key | null, number]>} known
 */
function entryOf(given, name, row, known) {
  const key = Number.isNaN(given) ? null : given;
  if (Object(key) === key) throw new TypeError(`${name} has an object at row ${row}; use its text`);
  let entry = known.get(valueOf(key));
  if (!entry) known.set(valueOf(key), (entry = [key, known.size]));
  return entry;
}

/**
 * Codes run from 0 in the order in which keys first come.
 * @param {Keys | undefined} keys
 * @param {string} name
 * @param {number} length
 * @param {Map<Key | null, [Key | null, number]>} known
 */
function codesOf(keys, name, length, known) {
  if (!isArray(keys) || keys.length !== length)
    throw new RangeError(`${name} must be an array with a key for each of the ${length} rows`);
  const codes = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const given = keys[row] ?? null;
    codes[row] = (known.get(given) ?? entryOf(given, name, row, known))[1];
  }
  return codes;
}

const UNLABELLED = -(2 ** 31); // from n4m/uncertainty.h

/** @type {(labels: Keys, length: number) => Int32Array} */
export const clustersOf = (labels, length) =>
  codesOf(labels, "cluster", length, new Map([[null, [null, UNLABELLED]]]));

/** @type {(input: import("./columns.js").Input, keys: Keys, trainKeys?: Keys) => Groups} */
export function groupsOf({ length, training }, keys, trainKeys) {
  const known = new Map();
  const codes = codesOf(keys, "keys", length, known);
  const sorted = [...known.values()].sort(inOrder);
  const trainCodes = training && codesOf(trainKeys, "trainKeys", training.length, known);
  if (trainCodes && !trainCodes.some((code) => code < sorted.length))
    throw new RangeError("trainKeys has none of the keys of the rows; are they of the same type?");
  return { codes, trainCodes, size: known.size, sorted };
}
