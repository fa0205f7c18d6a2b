// What is particular to the JavaScript package. Its values are in the shared suite.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bytesAt } from "../../wasm/src/core.js";
import * as n4m from "../../wasm/src/index.js";

const { Accumulator, score, scoreGroups, statsRegressionScores } = n4m;
const read = (relative) => readFileSync(new URL(relative, import.meta.url), "utf8");
const memorySize = () => bytesAt(0).length;
const [Y, P] = [
  [10, 200, 30],
  [30, 100, 31],
];

test("arrays of any length stream through fixed memory", () => {
  const y = Float32Array.from({ length: 3e6 }, (_, i) => 1 + (i % 1000));
  const p = y.map((value) => value + 2);
  const before = memorySize();
  assert.equal(score(y, p).rmse, 2);
  assert.equal(score(y, p, { weights: y, metrics: "all" }).bias, 2);
  assert.equal(statsRegressionScores(y, p).mae, 2);
  assert.equal(new Accumulator().update(y, p).result().n, 3e6);
  assert.deepEqual(n4m.foldCounts(y, p), [2997000, 3e6]);
  assert.equal(memorySize(), before);
});

test("a million calls, failures and dropped accumulators do not grow memory", () => {
  const before = memorySize();
  for (let i = 0; i < 1e6; i++) score(Y, P);
  for (let i = 0; i < 3e4; i++) {
    new Accumulator({ metrics: "rmse" }).update(Y, P).result();
    assert.throws(() => new Accumulator().update(Y, [1, "2", 3]));
    assert.throws(() => scoreGroups(Y, [1, null, 3], Y, { metrics: "mae" }));
  }
  assert.equal(memorySize(), before);
});

test("every kind of array gives the same scores", () => {
  const big = Y.map(BigInt);
  const view = Float64Array.of(9, ...Y).subarray(1);
  for (const y of [
    Uint8Array.from(Y),
    Float32Array.from(Y),
    big,
    BigInt64Array.from(big),
    view,
    Y.map((x) => [x]),
  ])
    assert.deepEqual(score(y, P), score(Y, P));
});

test("null, undefined and holes are missing, and nothing is coerced", () => {
  const holed = Object.assign(new Array(3), { 0: 1, 2: 3 });
  for (const y of [[1, null, 3], [1, undefined, 3], holed]) {
    assert.throws(() => score(y, P), {
      name: "N4mError",
      status: 1,
      row: 1,
      message: /^yTrue.*nanPolicy/,
    });
    assert.throws(() => statsRegressionScores(y, P), { status: 1 });
    assert.equal(score(y, P, { nanPolicy: "omit" }).nOmitted, 1);
  }
  for (const item of ["2", "", true, new Date(0), {}, [2]])
    assert.throws(() => score(Y, [1, item, 3]), {
      name: "TypeError",
      message: /yPred .* at row 1/,
    });
  assert.throws(() => score(Y, "123"), TypeError);
  assert.throws(() => score(Y, [1, 2n ** 53n + 1n, 3]), /cannot hold/);
});

test("empty or unequal lengths are a RangeError", () => {
  for (const call of [score, statsRegressionScores]) {
    assert.throws(() => call([], []), RangeError);
    assert.throws(() => call(Y, [1]), RangeError);
    assert.throws(() => call([[1, 2]], [1]), RangeError);
    assert.throws(
      () =>
        call(
          [[1, 2], [3]],
          [
            [1, 2],
            [3, 4],
          ],
        ),
      RangeError,
    );
  }
  assert.throws(() => score(Y, P, { weights: [1] }), /weights/);
});

test("a wrong option is named", () => {
  assert.throws(() => score(Y, P, { nan_policy: "omit" }), /"nan_policy" is not an option/);
  assert.throws(() => score(Y, P, ["mae"]), /options must be an object/);
  assert.throws(() => score(Y, P, { nanPolicy: "drop" }), /nanPolicy/);
  assert.throws(() => score(Y, P, { k: 1.5 }), /k must be/);
  assert.throws(() => score(Y, P, { metrics: ["rmsd"] }), /rmsd.*sse, mse/);
});

test("arrays of rows are scored per column", () => {
  const [y, p] = [
    [
      [1, 100],
      [2, 200],
    ],
    [
      [2, 107],
      [3, 193],
    ],
  ];
  assert.deepEqual(score(y, p).rmse, [1, 7]);
  const { n, rmse } = score(y, p, {
    weights: [
      [0, 1],
      [0, 1],
    ],
  });
  assert.deepEqual(
    [n, rmse],
    [
      [0, 2],
      [NaN, 7],
    ],
  );
  assert.throws(
    () =>
      score(y, [
        [1, NaN],
        [NaN, 1],
      ]),
    /row 0, column 1/,
  );
});

test("groups are sorted by key, a missing one last", () => {
  const groups = scoreGroups([0, 0, 0, 0], [3, 2, 1, 3], [NaN, 10, 9, undefined]);
  assert.deepEqual(
    groups.map(({ key, mae }) => [key, mae]),
    [
      [9, 1],
      [10, 2],
      [null, 3],
    ],
  );
});

test("an update that throws changes nothing", () => {
  const accumulator = new Accumulator().update(Y, P);
  const [before, y] = [accumulator.toBytes(), new Float64Array(9000).fill(NaN, 8999)];
  assert.throws(() => accumulator.update(y, y), { row: 8999 });
  assert.deepEqual(accumulator.toBytes(), before);
  assert.throws(() => Accumulator.fromBytes(before.subarray(1)), { status: 14 });
});

test("bytes of version 1, written in Python, open and merge", () => {
  for (const { bytes, options, rows } of JSON.parse(read("../data/stored-v1.json")).accumulators) {
    const { nan_policy: nanPolicy, ...more } = options;
    const { y_true: y, y_pred: p, ...optional } = rows;
    const fresh = () => new Accumulator({ ...more, nanPolicy }).update(y, p, optional);
    const merged = Accumulator.fromBytes(Buffer.from(bytes, "hex")).merge(fresh());
    assert.deepEqual(merged.result(), fresh().update(y, p, optional).result());
  }
});

test("the fit functions flatten, warn and refuse as in Python", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual([n4m.sse([]), n4m.sse([[1, 2], Float64Array.of(3, 4)])], [0, 30]);
  assert.deepEqual([n4m.rSquared([1], [2]), warn.mock.callCount()], [NaN, 0]);
  assert.deepEqual([n4m.rSquared([1, 1], [1, 2]), warn.mock.callCount()], [NaN, 1]);
  assert.throws(() => n4m.mse([]), /empty/);
  assert.throws(() => n4m.aic([1]), /needs k/);
  assert.throws(() => n4m.rmseFromMse(-1), /negative/);
  assert.throws(() => n4m.aicFromMse(1, 0, 1), /n is 0/);
  assert.throws(() => n4m.rSquared([1], [1, 2]), /same length/);
  assert.throws(() => n4m.withinFold([], [], 1), /fold/);
});

test("the declared metric names are those of the table", () => {
  const declared = read("../../wasm/dist/types/src/options.d.ts").match(
    /type MetricName = (.*);/,
  )[1];
  assert.deepEqual(
    JSON.parse(`[${declared.replaceAll("|", ",")}]`),
    n4m.listMetrics().map(({ name }) => name),
  );
});
