// Numbers as they are typed into a field. The core says which of them it takes.
import { bootstrap, score } from "../../wasm/src/index.js";
import { messageOf } from "./job.js";
import { plainNumber, readingsOf } from "./words.js";

/** The `value` is "" if the field is empty, or has a `hint`. @typedef {{value: string, hint: string}} Typed */

const SAMPLE = [1, 2];

/** @type {(text: string, use: (value: string) => unknown) => Typed} */
function typed(text, use) {
  if (!text) return { value: "", hint: "" };
  const [readings, plain] = [readingsOf(text), plainNumber(text)];
  if (readings.length) return { value: "", hint: `Write ${readings.map(Number).join(" or ")}.` };
  if (!plain) return { value: "", hint: "That is not a number." };
  const value = String(Number(plain)).replace("+", "");
  try {
    use(value);
    return { value, hint: "" };
  } catch (error) {
    return { value: "", hint: `${messageOf(error)}.` };
  }
}

/** pinball(0.9) for pinball(q). @type {(metric: string, value: string) => string} */
export const withNumber = (metric, value) => metric.replace(/\(.*/, `(${value})`);

/** @type {(metric: string, text?: string) => Typed} */
export const typedNumberOf = (metric, text = "") =>
  typed(text, (value) => score(SAMPLE, SAMPLE, { metrics: withNumber(metric, value) }));

/** @type {(option: "k" | "block" | "seed", text: string) => Typed} */
export const typedOption = (option, text) =>
  typed(text, (value) => bootstrap(SAMPLE, SAMPLE, { nResamples: 2, [option]: Number(value) }));
