// The package's metrics, and which of them the choices allow.
import { listMetrics } from "../../wasm/src/index.js";
import { typedNumberOf, withNumber } from "./typed.js";

/** @typedef {ReturnType<typeof listMetrics>[number]} Metric */
/**
 * @typedef {Pick<import("./choices.js").Wishes,
 *   "metrics" | "numbers" | "k" | "weights" | "reference">} Given
 */

const NOT_OF_POINTS = /^(mean$|crps|spread|wis$|wql$)/;

/** Those of one predicted number for each row, without a training series. */
export const METRICS = listMetrics().filter(
  ({ name, needs }) =>
    needs.every((need) => ["k", "reference", "number"].includes(need)) && !NOT_OF_POINTS.test(name),
);

/**
 * Why a metric cannot be given; "" if it can.
 * @type {(metric: Metric, given: Given) => string}
 */
export function obstacleTo({ name, needs, weighted }, { numbers, k, weights, reference }) {
  if (weights && !weighted) return "has no weighted form";
  if (needs.includes("k") && !k) return "needs the number of fitted parameters";
  if (needs.includes("reference") && !reference) return "needs a reference column";
  const lacksNumber = needs.includes("number") && !typedNumberOf(name, numbers[name]).value;
  return lacksNumber ? "needs its number" : "";
}

/** @param {Given} given */
export const tickedMetrics = ({ metrics }) =>
  metrics.flatMap((name) => METRICS.filter((metric) => metric.name === name));

/**
 * Each is `asked` for with its number.
 * @param {Given} given
 */
export const scorableMetrics = (given) =>
  tickedMetrics(given)
    .filter((metric) => !obstacleTo(metric, given))
    .map((metric) => {
      const { name, needs } = metric;
      const number = needs.includes("number") && typedNumberOf(name, given.numbers[name]).value;
      return { ...metric, asked: number ? withNumber(name, number) : name };
    });

const ACRONYM = /^(?!bias|slope|huber)[a-z]{3,5}(?=$|\(|_\d)|^loa|(?<=_)m?ae$/;
/** @type {Record<string, string>} */
const MIXED_CASE = { aicc: "AICc", mdpe: "MdPE", mdape: "MdAPE", loa: "LoA" };

/** A name as it is printed: RMSE, R², Max error. @param {string} name */
export const titleOf = (name) =>
  name
    .replace(ACRONYM, (word) => MIXED_CASE[word] ?? word.toUpperCase())
    .replace(/^([rqd])2/, "$1²")
    .replace(/^./, (letter) => letter.toUpperCase())
    .replaceAll("_", " ");

/** @param {Metric} metric */
export const signOf = ({ better }) => `${better} is better`;
