// Inputs that C fetches reach the first pass, and give the bits of the exact sums.
import assert from "node:assert/strict";
import { test } from "node:test";
import { firstPassCounts } from "../../wasm/src/first-pass.js";
import { Accumulator, score } from "../../wasm/src/index.js";
import { SHORT_ROWS } from "../../wasm/src/transfer.js";

const y = Array.from({ length: 2 * SHORT_ROWS + 5 }, (_, i) => 3 + Math.sin(i));
const p = y.map((x, i) => x + 0.1 + Math.cos(i * i) / 3);
const candidates = p.map((x) => Array.from({ length: 20 }, (_, j) => x + j / 7));

// name: the prediction, the options, and the cells given to the first pass and left in doubt
const CASES = {
  "plain rows": [p, {}, [1, 0]],
  "weights, some of them zero": [p, { weights: y.map((x) => Math.max(x - 3, 0)) }, [1, 0]],
  gaps: [p.map((x, i) => (i % 97 ? x : NaN)), { nanPolicy: "omit" }, [1, 0]],
  "more columns than a batch": [candidates, { metrics: "bias,pearson_r" }, [20, 0]],
  "a perfect prediction": [y, {}, [1, 1]],
  "a metric of other sums": [p, { metrics: "rmse,mape" }, [0, 0]],
  "a reference with gaps": [p, { reference: y.with(3, NaN), nanPolicy: "omit" }, [1, 0]],
};

for (const [name, [prediction, options, counts]] of Object.entries(CASES))
  test(`the first pass, with ${name}`, () => {
    const { weights, reference, ...settings } = options;
    const exact = new Accumulator(settings).update(y, prediction, { weights, reference }).result();
    const before = firstPassCounts();
    assert.deepEqual(score(y, prediction, options), exact);
    assert.deepEqual(
      firstPassCounts().map((count, i) => count - before[i]),
      counts,
    );
  });

test("a fault in a later block is refused with its row", () => {
  const row = SHORT_ROWS + 1;
  assert.throws(() => score(y, p.with(row, Infinity)), { row, argument: "yPred" });
});
