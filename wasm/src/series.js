// Tells C what the rows' groups are as series: their means, histories and cutoffs.
import { isArray } from "./columns.js";
import { combined, numbered, recoded } from "./keys.js";
import { timesOf } from "./times.js";

/** @import { Input } from "./input.js" */
/** @import { Key, Keys } from "./keys.js" */
/** @import { Times } from "./times.js" */

/**
 * @typedef {object} SeriesOptions
 * @property {Keys | readonly Keys[]} [meanOver] the key of each row's series, or a list of such
 *   arrays. Each series is scored alone, and the result is the exact mean of those scores.
 *   Resampling draws whole groups of the first array.
 * @property {Keys | readonly (Keys | null)[]} [trainMeanOver] the same for the rows of `yTrain`,
 *   with null for an array that they lack
 * @property {Times} [trainTime] the time of each row of `yTrain`, whose order then does not matter
 * @property {Times} [cutoff] for each row, the last time of `yTrain` that its scale may see. Each
 *   cutoff is a series, unless this array is also the `keys`.
 */

export const SERIES_OPTIONS = ["meanOver", "trainMeanOver", "trainTime", "cutoff"];

/**
 * A n4m_stats_series_t.
 * @typedef {object} Series
 * @property {Int32Array} [means]
 * @property {number} [nMeans]
 * @property {Int32Array} [units]
 * @property {Int32Array} [histories]
 * @property {number} [nHistories]
 * @property {ReturnType<typeof timesOf>} [times]
 * @property {Float64Array} [cutoffs]
 */
/**
 * @typedef {object} Groups
 * @property {number} size
 * @property {Int32Array} [codes]
 * @property {Int32Array} [trainCodes]
 * @property {Series} [series]
 * @property {(Key | null)[]} [keys] of the groups of the result
 */

/**
 * One array of keys, and its like for the training rows.
 * @typedef {{name: string, keys: Keys, trainName?: string, trainKeys?: Keys | null}} Part
 */

/** @type {(given?: Keys | readonly (Keys | null)[]) => Keys[]} */
function listOf(given) {
  const isList = Array.isArray(given) && isArray(given.find((item) => item != null));
  return /** @type {Keys[]} */ (given == null ? [] : isList ? given : [given]);
}

/** @type {(options: SeriesOptions & {trainKeys?: Keys}, keys?: Keys) => Part[]} */
function partsOf({ meanOver, trainMeanOver, trainKeys, cutoff }, keys) {
  const [ofRows, ofTraining] = [listOf(meanOver), listOf(trainMeanOver)];
  if (ofTraining.length && ofTraining.length !== ofRows.length)
    throw new RangeError("trainMeanOver must have an array, or null, for each one of meanOver");
  if (trainKeys != null && keys == null) throw new TypeError("trainKeys needs keys");
  /** @type {Part[]} */
  const parts = keys == null ? [] : [{ name: "keys", keys, trainName: "trainKeys", trainKeys }];
  for (const [i, keys] of ofRows.entries())
    parts.push({ name: "meanOver", keys, trainName: "trainMeanOver", trainKeys: ofTraining[i] });
  if (cutoff != null && !parts.some((part) => part.keys === cutoff))
    parts.push({ name: "cutoff", keys: cutoff });
  return parts;
}

/** @param {(Key | null)[]} keys */
const numberedAgain = (keys) => numbered(keys, "", keys.length);

/**
 * Matches the training rows on the keys that they have.
 * @param {Part[]} parts
 * @param {ReturnType<typeof combined>} series
 * @param {number} length of the training
 */
function historiesOf(parts, series, length) {
  const matched = parts.filter(({ trainKeys }) => trainKeys != null);
  if (!matched.length) return { histories: new Int32Array(series.size) };
  const training = combined(
    matched.map(({ trainKeys, trainName = "" }) => numbered(trainKeys ?? [], trainName, length)),
  );
  const both = combined(
    matched.map((part, i) =>
      numberedAgain(training.parts[i].concat(series.parts[parts.indexOf(part)])),
    ),
  );
  const histories = both.codes.slice(training.size);
  if (both.size === training.size + new Set(histories).size)
    throw new RangeError(
      `${matched.at(-1)?.trainName} has none of the keys of the rows; are they of the same type?`,
    );
  return { histories, nHistories: both.size, trainCodes: recoded(training.codes, both.codes) };
}

/**
 * The input with its groups, if it has any.
 * @type {(input: Input, options: SeriesOptions & {trainKeys?: Keys}, keys?: Keys) => Input}
 */
export function withGroups(input, options, keys) {
  const { meanOver, trainMeanOver, trainKeys, trainTime, cutoff } = options;
  if ((keys ?? meanOver ?? trainMeanOver ?? trainKeys ?? trainTime ?? cutoff) == null) return input;
  const { length, training } = input;
  if (trainTime != null && !training) throw new TypeError("trainTime needs yTrain");
  const times =
    trainTime == null ? undefined : timesOf(trainTime, "trainTime", training?.length ?? 0);
  const cutoffs = cutoff == null ? undefined : timesOf(cutoff, "cutoff", length);
  if (times && cutoffs && times.areDates !== cutoffs.areDates)
    throw new TypeError("cutoff and trainTime must both be Dates, or both numbers");
  const parts = partsOf(options, keys);
  if (!parts.length) return { ...input, groups: { size: 0, series: { times } } };

  const numberings = parts.map((part) => numbered(part.keys, part.name, length));
  const found = combined(numberings);
  const { codes, size } = found;
  const nKeys = keys == null ? 0 : 1;
  /** @type {Series} */
  const series = { times };
  /** @type {Groups} */
  const groups = { codes, size, series, keys: nKeys ? numberings[0].keys : undefined };
  if (parts.length > nKeys) {
    series.means = nKeys ? numberedAgain(found.parts[0]).codes : new Int32Array(size);
    series.nMeans = groups.keys?.length ?? 1;
    if (parts.length > nKeys + 1) series.units = numberedAgain(found.parts[nKeys]).codes;
  }
  if (!training) return { ...input, groups };

  // With times, C refuses a history that holds several series. Without them, nothing would tell.
  const unmatched = parts.find((part) => part.trainName && part.trainKeys == null);
  if (unmatched && !times && !cutoffs)
    throw new RangeError(
      `with ${unmatched.name}, yTrain needs ${unmatched.trainName} to tell its series apart, ` +
        "or trainTime if they share a history",
    );
  const { trainCodes, ...histories } = historiesOf(parts, found, training.length);
  if (cutoffs) {
    const ofSeries = (series.cutoffs = new Float64Array(size));
    codes.forEach((code, row) => (ofSeries[code] = cutoffs.values[row]));
  }
  return { ...input, groups: { ...groups, trainCodes, series: { ...series, ...histories } } };
}
