// Makes the calls of test_like_python.py, which come as JSON, and prints their outcomes.
import { readFileSync } from "node:fs";
import * as n4m from "../../wasm/src/index.js";

const withDates = (_, x) => (/^\d{4}-\d\d-\d\dT/.test(x) && !Array.isArray(x) ? new Date(x) : x);
const numbersAsText = (_, x) => (typeof x === "number" ? { number: `${x}` } : x);

function accumulated(batches, options) {
  const sums = new n4m.Accumulator(options);
  for (const batch of batches) sums.update(...batch);
  return Buffer.from(sums.toBytes()).toString("hex");
}

function outcomeOf([name, ...given]) {
  try {
    return { accumulated, ...n4m }[name](...given);
  } catch (error) {
    if (error instanceof n4m.N4mError) return { ...error };
    throw error;
  }
}

const calls = JSON.parse(readFileSync(0, "utf8"), withDates);
console.log(JSON.stringify(calls.map(outcomeOf), numbersAsText));
