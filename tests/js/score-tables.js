// Scores the tables of tests/suite/tables.py, which come as JSON, and prints their outcomes.
import { readFileSync } from "node:fs";
import { N4mError, scoreModels } from "../../wasm/src/index.js";

function outcomeOf({ columns, metrics, weighted, grouped, omits }) {
  const { g, ...numbers } = columns;
  const { y, w, ...models } = Object.fromEntries(
    Object.entries(numbers).map(([name, texts]) => [name, texts.map(Number)]),
  );
  try {
    const rows = scoreModels(y, models, {
      metrics,
      nanPolicy: omits ? "omit" : "raise",
      ...(weighted && { weights: w }),
      ...(grouped && { keys: g }),
    });
    return ["n", "nOmitted", ...metrics.split(",")].map((name) => rows.map((x) => `${x[name]}`));
  } catch (error) {
    if (error instanceof N4mError) return error.kind;
    throw error;
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(outcomeOf)));
