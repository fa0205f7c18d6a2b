// Intervals and comparisons, as the JavaScript package presents them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bytesAt } from "../../wasm/src/core.js";
import { bootstrap, compare, rankModels, score, scoreModels } from "../../wasm/src/index.js";

const y = Array.from({ length: 40 }, (_, i) => i);
const [a, b] = [3, 7].map((period) => y.map((value, i) => value + (i % period) - 1));
const subject = y.map((i) => `s${i % 10}`);

test("the table of models has the numbers of bootstrap and compare, group by group", () => {
  const options = { nResamples: 999, seed: 5n, confidenceLevel: 0.9 };
  const keys = y.map((i) => i < 20);
  const rows = scoreModels(y, { a, b }, { ...options, keys, cluster: subject, baseline: "b" });
  const [truth, first, second, cluster] = [y, a, b, subject].map((values) => values.slice(20));
  const { mae, nUnits } = bootstrap(truth, first, { ...options, cluster });
  const test = compare(truth, first, second, { ...options, cluster, metric: "MAE" });
  const [row] = rows;
  assert.deepEqual([row.key, row.prediction, nUnits], [false, "a", 10]);
  assert.deepEqual([row.mae, row.mae_low, row.mae_high, row.mae_se, 0], Object.values(mae));
  assert.deepEqual(
    [row.mae_diff, row.mae_diff_low, row.mae_diff_high, row.mae_p, 20, 0],
    Object.values(test),
  );
  assert.equal(mae.estimate, score(truth, first).mae);
});

test("too few units give NaN with the reason", () => {
  const cluster = y.map((i) => i % 2);
  const { low, note } = bootstrap(y, b, { cluster }).rmse;
  assert.ok(Number.isNaN(low));
  assert.match(note, /^the interval of rmse .*few/);
  assert.equal(scoreModels(y, { b }, { cluster })[0].rmse_note, note);
});

test("a row without a cluster is refused, or left out and counted", () => {
  const cluster = subject.with(0, null);
  assert.throws(() => bootstrap(y, b, { cluster }), {
    kind: "missing",
    argument: "cluster",
    row: 0,
  });
  const without = bootstrap(y.slice(1), b.slice(1), { cluster: subject.slice(1) });
  assert.deepEqual(bootstrap(y, b, { cluster, nanPolicy: "omit" }), { ...without, nOmitted: 1 });
});

test("a wrong setting is named", () => {
  const wrong = { confidenceLevel: 95, nResamples: 1, seed: -1, block: 0, cluster: [1] };
  for (const [name, value] of Object.entries(wrong))
    assert.throws(() => bootstrap(y, a, { [name]: value }), new RegExp(name));
  assert.throws(() => compare(y, a, b, { metric: "rmse,mae" }), /one name/);
  assert.throws(() => compare(y, a, b.with(3, NaN)), /^N4mError: predB is missing at row 3;/);
  assert.throws(() => scoreModels(y, { a }, { baseline: "b" }), /baseline must be one of a/);
});

test("onProgress stops the work by throwing, and nothing leaks", () => {
  const long = Float64Array.from({ length: 20000 }, (_, i) => i);
  const run = (onProgress) => () => bootstrap(long, long.toReversed(), { onProgress });
  const stop = () => assert.fail("enough");
  assert.throws(run(stop), /enough/);
  const before = bytesAt(0).length;
  for (let i = 0; i < 10; i++) assert.throws(run(stop), /enough/);
  assert.equal(bytesAt(0).length, before);
});

test("onProgress may score", () => {
  const long = Float64Array.from({ length: 20000 }, (_, i) => i);
  const run = (onProgress) => bootstrap(long, long.toReversed(), { nResamples: 999, onProgress });
  const inner = [];
  assert.deepEqual(
    run(() => inner.push(score([1], [3]).mae)),
    run(),
  );
  assert.deepEqual([...new Set(inner)], [2]);
});

const stored = JSON.parse(readFileSync(new URL("../data/uncertainty.json", import.meta.url)));
const fromHex = (hex) => (hex === "nan" ? NaN : Buffer.from(hex, "hex").readDoubleBE());

for (const { name, y_true, y_pred, expected, ...given } of stored)
  test(`the bits are those of every language: ${name}`, () => {
    const { metrics, seed, weights, reference, block } = given;
    const models = Object.fromEntries(y_pred.entries());
    const options = {
      ...{ seed, weights, reference, block },
      confidenceLevel: given.confidence_level,
      nResamples: given.n_resamples,
      keys: given.groups,
      cluster: given.clusters,
      time: given.times,
      nanPolicy: given.nan_policy,
    };
    const rows = given.ranks
      ? rankModels(y_true, models, { ...options, metric: metrics }).sort(
          (first, second) => first.prediction - second.prediction,
        )
      : scoreModels(y_true, models, { ...options, metrics, baseline: given.baseline?.toString() });
    const spelt = { n_units: "nUnits", could_be_best: "couldBeBest" };
    for (const [field, values] of Object.entries(expected)) {
      const found = rows.map((row) => row[spelt[field] ?? field]);
      const wanted = values.map(fromHex);
      if (field.endsWith("_note")) assert.deepEqual(found.map(Boolean), wanted.map(Boolean), field);
      else assert.deepEqual(found.map(Number), wanted, field);
    }
  });
