// The arguments of a call, lined up.
import { argumentOf, constant, isArray, isTable, vectorOf } from "./columns.js";
import { joined, predictionOf } from "./predictions.js";

/** @import { Argument } from "./columns.js" */

/**
 * Each argument has `width` columns, or one that serves all.
 * @typedef {object} Input
 * @property {number} length
 * @property {number} width
 * @property {(Argument | undefined)[]} arrays in the order of ROLES in transfer.js
 * @property {Argument} [training] the one of them that has a length of its own
 * @property {import("./series.js").Groups} [groups]
 * @property {boolean} [isResampled]
 */

/** @type {(values: unknown, name: string) => Argument | undefined} */
const ifGiven = (values, name) => (values == null ? undefined : argumentOf(values, name));

/**
 * @param {Argument | undefined} truth without it, the prediction has losses
 * @param {Argument} prediction
 * @param {{weights?: unknown, reference?: unknown, yTrain?: unknown}} [optional]
 * @returns {Input}
 */
export function lineUp(truth, prediction, { weights, reference, yTrain } = {}) {
  const { name, length } = truth ?? prediction;
  const width = prediction.columns.length;
  const training = ifGiven(yTrain, "yTrain");
  const arrays = [
    truth,
    prediction,
    ifGiven(weights, "weights"),
    typeof reference === "number"
      ? constant(reference, "reference", length)
      : ifGiven(reference, "reference"),
    prediction.upper,
    training,
  ];
  for (const other of arrays) {
    if (!other) continue;
    if (other !== training && other.length !== length)
      throw new RangeError(
        `${name} and ${other.name} must have the same length, ` +
          `not ${length} and ${other.length}`,
      );
    if (other.columns.length !== width && other.columns.length !== 1)
      throw new RangeError(
        `${other.name} has ${other.columns.length} columns, but ${prediction.name} has ${width}`,
      );
  }
  return { length, width, arrays, training };
}

/**
 * @param {unknown} yTrue
 * @param {unknown} yPred
 * @param {Parameters<typeof lineUp>[2]} [optional]
 */
export function inputOf(yTrue, yPred, optional) {
  const truth = yTrue === null ? undefined : argumentOf(yTrue, "yTrue");
  const prediction = predictionOf(yPred, "yPred", argumentOf);
  if (!truth) return lineUp(truth, prediction, optional);
  const width = prediction.columns.length;
  if (width > 1 && width === truth.length && width !== prediction.length && !isTable(yTrue))
    throw new RangeError(
      `yTrue and yPred must have the same length, not ${width} and ${prediction.length}; if ` +
        "yPred lists candidates, transpose it, or give them by name to scoreModels",
    );
  const input = lineUp(truth, prediction, optional);
  for (const name of /** @type {const} */ (["reference", "yTrain"]))
    if (truth.columns.length > 1 && isArray(optional?.[name]) && !isTable(optional?.[name]))
      throw new RangeError(`yTrue has several columns, so ${name} must be an array of rows too`);
  if (input.width > 1 && input.width === input.length && !isTable(yTrue))
    throw new RangeError(
      "yPred is square, so it could hold rows or candidates. If it holds rows, give yTrue as " +
        "rows too: Array.from(yTrue, (y) => [y])",
    );
  return input;
}

/**
 * Several predictions of one truth, each with a name of its own.
 * @param {unknown} yTrue
 * @param {[name: string, values: unknown][]} named
 * @param {Parameters<typeof lineUp>[2]} optional
 */
export function sideBySide(yTrue, named, optional) {
  const truth = yTrue === null ? undefined : vectorOf(yTrue, "yTrue");
  const predictions = named.map(([name, values]) => predictionOf(values, name, vectorOf));
  for (const prediction of predictions) checkNotEmpty(lineUp(truth ?? predictions[0], prediction));
  return lineUp(truth, joined(predictions), optional);
}

/** @type {(input: Input, taker: string) => Input} */
export function oneColumn(input, taker) {
  if (input.width > 1) throw new RangeError(`${taker} takes one column, not ${input.width}`);
  return input;
}

/** @param {Input} input */
export function checkNotEmpty({ length, arrays }) {
  if (!length)
    throw new RangeError(`${(arrays[0] ?? arrays[1])?.name} is empty; there are no rows to score`);
}
