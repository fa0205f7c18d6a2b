// Series, times and distributions, as the package takes them. test_like_python.py has their values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decoded, encoded } from "../../wasm/src/encoding.js";
import * as n4m from "../../wasm/src/index.js";

const { bootstrap, compare, rankModels, score, scoreGroups, scoreModels } = n4m;
const day = (i) => new Date(Date.UTC(2024, 0, i));
const y = Array.from({ length: 40 }, (_, i) => i);
const [a, b] = [3, 7].map((period) => y.map((value, i) => value + (i % period) - 1));

test("a Date is one key with its equals, and none with its number", () => {
  const keys = [day(2), day(1), day(2), day(1).getTime(), new Date(NaN), null];
  const groups = scoreGroups(y.slice(0, 6), a.slice(0, 6), keys);
  assert.deepEqual(
    groups.map(({ key, n }) => [key, n]),
    [
      [day(1).getTime(), 1],
      [day(1), 1],
      [day(2), 2],
      [null, 2],
    ],
  );
});

test("keys that break their pattern are told apart", () => {
  const keys = [..."abcabcabdabcaaaaab", undefined, undefined, undefined, NaN, "a"];
  const zeros = keys.map(() => 0);
  assert.deepEqual(
    scoreGroups(zeros, zeros, keys).map(({ key, n }) => `${key} ${n}`),
    ["a 10", "b 5", "c 3", "d 1", "null 4"],
  );
});

test("several series in yTrain are scaled apart, or refused", () => {
  const options = { metrics: "mase", meanOver: [..."ab"], yTrain: [1, 101, 2, 102, 3, 103] };
  const mase = (more) => score([4, 104], [5, 105], { ...options, ...more });
  const trainMeanOver = [..."ababab"];
  assert.deepEqual(mase({ trainMeanOver }), { n: 2, nOmitted: 0, nSeries: 2, mase: 1 });
  assert.throws(() => mase(), /with meanOver, yTrain needs trainMeanOver/);
  assert.throws(() => mase({ trainTime: [1, 1, 2, 2, 3, 3] }), {
    kind: "repeated_time",
    message: /^yTrain repeats a time .* in meanOver$/,
  });
  assert.throws(() => mase({ trainMeanOver: [..."ABABAB"] }), /trainMeanOver has none of the keys/);
  assert.throws(() => mase({ trainMeanOver, meanOver: undefined }), /for each one of meanOver/);
  assert.throws(() => mase({ trainMeanOver, cutoff: [2, 2] }), /cutoff needs trainTime/);
});

test("a cutoff hides the future, and is a series unless it is the key", () => {
  const cutoff = [day(2), day(3)];
  const options = { metrics: "mase", cutoff, yTrain: [8, 0, 1], trainTime: [3, 1, 2].map(day) };
  assert.equal(score([0, 0], [1, 1], options).mase, (1 + 1 / 4) / 2);
  assert.deepEqual(scoreGroups([0, 0], [1, 1], cutoff, options), [
    { key: day(2), n: 1, nOmitted: 0, mase: 1 },
    { key: day(3), n: 1, nOmitted: 0, mase: 1 / 4 },
  ]);
  assert.throws(() => score([0, 0], [1, 1], { ...options, cutoff: [2, 3] }), /both be Dates/);
});

test("with times, the order of the rows changes nothing", () => {
  const options = { time: y.map(day), nResamples: 199 };
  const backwards = { ...options, time: options.time.toReversed() };
  const found = compare(y, a, b, options);
  assert.deepEqual(compare(y.toReversed(), a.toReversed(), b.toReversed(), backwards), found);
  assert.ok(found.block >= 1);
  assert.equal(bootstrap(y, a, { ...options, block: 3 }).block, 3);
});

test("a wrong time is named", () => {
  const withTime = (time) => () => bootstrap(y, a, { time: y.map(day).with(2, time) });
  assert.throws(withTime(new Date(NaN)), { message: /^time is missing at row 2;/, row: 2 });
  assert.throws(withTime(2), /time mixes numbers and Dates at row 2/);
  assert.throws(withTime("2024-01-02"), /time has the text .* row 2; give numbers or Dates/);
  assert.throws(() => bootstrap(y, a, { time: [1] }), /a time for each of the 40 rows/);
});

test("each kind of prediction has its own default metrics, in any order of calls", () => {
  const rows = [[1, 2, 5]];
  const kinds = [
    [[3], [2], "rmse mae r2"],
    [[3], { members: rows }, "crps"],
    [[3], { levels: [0.25, 0.5, 0.75], quantiles: rows }, "wis nCrossed"],
    [[3], { lower: [1], upper: [Infinity] }, "coverage width"],
    [null, [2], "mean"],
  ];
  for (const [truth, prediction, names] of [...kinds, ...kinds])
    for (const options of [{}, { nanPolicy: "omit" }]) {
      const found = score(truth, prediction, options);
      assert.equal(Object.keys(found).slice(2).join(" "), names);
      const fresh = () => new n4m.Accumulator(options);
      const bytes = fresh().merge(fresh()).update(truth, prediction).merge(fresh()).toBytes();
      assert.deepEqual(fresh().merge(n4m.Accumulator.fromBytes(bytes)).result(), found);
    }
  const ofPoints = new n4m.Accumulator({ metrics: "rmse,mae,r2" }).update([3], { members: rows });
  assert.equal(ofPoints.result().mae, 3 - 8 / 3);
  assert.equal(compare(null, b, a).difference, score(null, b).mean - score(null, a).mean);
  assert.throws(() => score(undefined, a), /yTrue must be an array/);
});

test("a long forecast is read to its end", () => {
  const truth = Float64Array.from({ length: 5000 }, (_, i) => i);
  const members = Array.from(truth, (x) => Float32Array.of(x - 2, x + 2));
  assert.equal(score(truth, { members }).crps, 1);
  assert.throws(() => score(truth, { members: members.with(4999, [1, null]) }), {
    message: /^yPred is missing at row 4999, member 1;/,
    member: 1,
  });
});

test("an error names the model, the level and the row", () => {
  const forecast = (levels, last) => ({ levels, quantiles: [[0, 1], last] });
  const scored = (q) => () => scoreModels([1, 2], { p: forecast([0.2, 0.8], [0, 1]), q });
  assert.throws(scored(forecast([0.9, 0.1], [1, Infinity])), {
    message: /^"q" is infinite at row 1, level 0.1;/,
    ...{ argument: '"q"', row: 1, member: 1, level: 0.1 },
  });
  assert.throws(scored(forecast([0.1, 90], [0, 1])), { message: /^for "q", .* 90/, level: 90 });
  assert.throws(scored(forecast([0.1, 0.1], [0, 1])), /two quantiles of level 0.1/);
  assert.throws(scored(forecast([0.1], [0, 1])), /1 levels, but 2 quantiles/);
  assert.throws(scored(forecast(["0.1", "0.9"], [0, 1])), /levels must be an array of numbers/);
  assert.throws(scored(forecast([0.1, 0.9], [0])), /row 1 has not/);
  assert.throws(scored({ members: [1, 2] }), /array of rows, one for each forecast/);
  assert.throws(scored({ members: [[1, 2]] }), /yTrue and "q" must have the same length/);
  assert.throws(scored({ lower: [1, 2], upper: [1, 2], level: 0.9 }), /"q" must be an array/);
  assert.throws(scored({ lower: [1, 2], upper: [1, 2] }), /"p" has no bounds/);
  assert.throws(() => scoreModels([1], { q: { lower: [1], upper: [null] } }), /"q".upper is miss/);
  assert.throws(() => score([1], { members: [[1]] }, { metrics: "crps(fair)" }), /member/);
  assert.throws(() => n4m.calibration([1], [1]), /quantiles or an ensemble/);
});

test("a ranking has the best first, and a model without a score last", () => {
  const models = { flat: y.map(() => 1), b, a, twin: a };
  const rows = rankModels(y, models, { metric: "pearson_r", nResamples: 199 });
  assert.deepEqual(
    rows.map(({ prediction, rank, couldBeBest }) => `${prediction} ${rank} ${couldBeBest}`),
    ["a 1 true", "twin 1 true", "b 3 false", "flat NaN false"],
  );
  assert.throws(() => rankModels(y, models, { metric: "all" }), /one name/);
  assert.throws(() => rankModels(y, models, { baseline: "a" }), /"baseline" is not an option/);
});

test("a p-value at its floor says so", () => {
  const floors = [{}, { nCompared: 2 }, { nResamples: 0 }].map((x) => n4m.formatP(1e-4, x));
  assert.deepEqual(floors, ["< 0.0001", "< 0.0002", "0.0001"]);
  assert.equal(n4m.formatInterval(1.5, NaN, Infinity), "1.5 [NaN, Inf]");
});

test("the module's encoding keeps every byte, in text that needs no escapes", () => {
  const bytes = Uint8Array.from({ length: 5000 }, (_, i) => (i < 256 ? i : i * i));
  const module = encoded(bytes);
  assert.deepEqual(decoded(module), bytes);
  assert.match(module.text, /^[#-[\]-~]+$/);
});
