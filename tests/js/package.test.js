// What is particular to the JavaScript package. Its values are in the shared suite.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { format } from "node:util";
import { bytesAt, camelCase } from "../../wasm/src/core.js";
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
  assert.equal(score(y, p, { weights: y, metrics: "bias,ccc" }).bias, 2);
  assert.equal(statsRegressionScores(y, p).mae, 2);
  assert.equal(new Accumulator().update(y, p).result().n, 3e6);
  assert.equal(n4m.rSquared(y, y), 1);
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
  const { accumulators } = JSON.parse(read("../data/stored-v1.json"));
  for (const { bytes, options, rows, scores } of accumulators) {
    const { nan_policy: nanPolicy, ...more } = options;
    const { y_true: y, y_pred: p, ...optional } = rows;
    const fresh = () => new Accumulator({ ...more, nanPolicy }).update(y, p, optional);
    const merged = Accumulator.fromBytes(Buffer.from(bytes, "hex")).merge(fresh());
    const twice = fresh().update(y, p, optional).result();
    const held = Object.keys(scores).map((name) => name.replace(/^n_.*/, camelCase));
    assert.deepEqual(merged.result(), Object.fromEntries(held.map((name) => [name, twice[name]])));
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

test("many candidates are scored against one truth", () => {
  const rows = Y.map((y, i) => [P[i], y]);
  const alone = [score(Y, P).rmse, 0];
  assert.deepEqual(score(Y, rows).rmse, alone);
  assert.deepEqual(
    score(
      Y.map((y) => [y]),
      rows,
    ).rmse,
    alone,
  );
  assert.deepEqual(new Accumulator().update(Y, rows).update(Y, rows).result().rmse, alone);
  assert.throws(() => score(Y, [P, P, Y]), /square/);
  assert.throws(() => score(Y, [P, Y]), /same length/);

  const y = Array.from({ length: 9000 }, (_, i) => i);
  const long = y.map((value) => [value + 1, value === 8999 ? null : value - 3]);
  assert.deepEqual(score(y, long, { nanPolicy: "omit", metrics: "bias" }), {
    n: [8999, 8999],
    nOmitted: [1, 1],
    bias: [1, -3],
  });
  assert.throws(() => score(y, long), { kind: "missing", argument: "yPred", row: 8999, column: 1 });
});

test("named models are scored on the same rows, in each group", () => {
  const models = new Map([
    ["2", [2, 4, 6]],
    ["1", [1, null, 8]],
  ]);
  const options = { metrics: "mae", nanPolicy: "omit" };
  assert.deepEqual(n4m.scoreModels([1, 2, 3], models, options), [
    { prediction: "2", n: 2, nOmitted: 1, mae: 2 },
    { prediction: "1", n: 2, nOmitted: 1, mae: 2.5 },
  ]);
  const grouped = n4m.scoreModels([1, 2, 3], models, { ...options, keys: [..."baa"] });
  const brief = grouped.map(({ key, prediction, mae }) => `${key} ${prediction} ${mae}`);
  assert.deepEqual(brief, ["a 2 3", "a 1 5", "b 2 1", "b 1 0"]);
  assert.throws(() => n4m.scoreModels([1, 2, 3], models), { message: /^"1" is missing at row 1;/ });
  assert.throws(() => n4m.scoreModels([1, 2], { a: [1, 2], b: [1] }), /"b" must have the same/);
  for (const wrong of [{}, [[1, 2]], null])
    assert.throws(() => n4m.scoreModels([1, 2], wrong), /an array for each model/);
});

test("a number is a reference, and a training series serves long input too", () => {
  assert.equal(score([1, 3], [1, 2], { metrics: "q2", reference: 2 }).q2, 0.5);
  const [y, p] = [new Float64Array(9000), new Float64Array(9000).fill(1)];
  const options = { metrics: "mase", yTrain: [1, 3, 2, 6] };
  assert.equal(score(y, p, options).mase, 3 / 7);
  assert.equal(score(y, p, { ...options, metrics: "all", season: 2 }).mase, 0.5);
  const groups = scoreGroups([0, 0], [1, 1], ["a", "b"], { ...options, trainKeys: [..."zaza"] });
  assert.deepEqual(
    groups.map(({ key, mase }) => [key, mase]),
    [
      ["a", 1 / 3],
      ["b", NaN],
    ],
  );
  assert.throws(() => scoreGroups([0], [1], ["a"], options), /trainKeys/);
});

test("what could be read in two ways, or matches nothing, is refused", () => {
  const square = [Y.slice(1), P.slice(1)];
  for (const name of ["reference", "yTrain"])
    assert.throws(() => score(square, square, { [name]: [1, 2] }), /must be an array of rows too/);
  assert.throws(() => score(Y, [P, P]), /transpose it/);
  assert.throws(() => score(Y, P, { k: "2" }), /not of type string/);
  const training = { metrics: "mase", yTrain: [1, 2], trainKeys: ["1", "1"] };
  assert.throws(() => scoreGroups(Y, P, [1, 1, 1], training), /none of the keys/);
});

test("stored bytes open from any view of them", () => {
  const bytes = new Accumulator().update(Y, P).toBytes();
  const view = new DataView(Uint8Array.of(0, ...bytes, 0).buffer, 1, bytes.length);
  assert.deepEqual(Accumulator.fromBytes(view).toBytes(), bytes);
});

test("an interval's errors use its own names", () => {
  const call = (lower, upper, level) => () => n4m.scoreInterval([1, 2], lower, upper, { level });
  assert.throws(call([0, 4], [2, 3], 0.9), { message: /^lower is above/, kind: "crossed", row: 1 });
  assert.throws(call([0, 1], [2, null], 0.9), { message: /^upper is missing/, argument: "upper" });
  assert.throws(call([0, 1], [2, 3], 95), /level must be a number between 0 and 1/);
  assert.throws(call([0, 1], [2, 3]), /level must be a number/);
});

test("keys group by value", () => {
  const keys = [1n, 1, 2n ** 53n + 1n, 2 ** 53, 0, -0, "1", 0.5];
  const groups = scoreGroups(new Float64Array(8), new Float64Array(8), keys);
  assert.deepEqual(
    groups.map(({ key, n }) => [key, n]),
    [
      [0, 2],
      [0.5, 1],
      [1n, 2],
      [2 ** 53, 1],
      [2n ** 53n + 1n, 1],
      ["1", 1],
    ],
  );
});

const withGetter = (values, row, action) =>
  Object.defineProperty([...values], row, { get: () => (action(), values[row]) });

test("a getter may call the package, and make its memory grow", () => {
  const y = Array.from({ length: 9000 }, (_, i) => 1 + i);
  const p = y.map((value) => 3 * value);
  const calls = [
    (pred) => score(y, pred),
    (pred) =>
      scoreGroups(
        y,
        pred,
        y.map((value) => value % 2),
      ),
    (pred) => statsRegressionScores(y, pred),
    (pred) => n4m.withinFold(y, pred, 3),
    (pred) => new Accumulator().update(y, pred).toBytes(),
  ];
  function meddle() {
    for (const call of calls) call(y);
    const large = new Float64Array(memorySize() / 16);
    score(large, large, { metrics: "median_ae" });
  }
  for (const call of calls) assert.deepEqual(call(withGetter(p, 5000, meddle)), call(p));

  const sums = new Accumulator();
  assert.equal(
    sums
      .update(
        Y,
        withGetter(P, 1, () => sums.update(Y, P)),
      )
      .result().n,
    6,
  );
});

test("what a getter throws comes out as it is, on any reading, and nothing leaks", () => {
  const y = Array.from({ length: 5000 }, (_, i) => 1 + i);
  const own = new n4m.N4mError("mine", 1, 7, { argument: "yPred" });
  // A perfect prediction is read twice, since the first pass leaves it in doubt.
  const failing = (reading) => withGetter(y, 4500, () => --reading || assert.fail(own));
  const before = memorySize();
  for (let i = 0; i < 500; i++)
    for (const reading of [1, 2])
      assert.throws(
        () => score(y, failing(reading)),
        (error) => error === own,
      );
  assert.equal(memorySize(), before);
  assert.throws(() => score(y, y.with(4999, "1")), /^TypeError: yPred has the text .* row 4999/);
  assert.equal(score(y, y).mae, 0);
});

test("calls nest three deep, and a fourth is refused before the stack ends", () => {
  const y = Array.from({ length: 5000 }, (_, i) => i % 7);
  const p = y.map((value, i) => value + Math.sin(i));
  const nested = (depth) =>
    score(
      y,
      withGetter(p, 1, () => depth > 1 && nested(depth - 1)),
      { metrics: "mae,ccc" },
    );
  assert.deepEqual(nested(3), nested(1));
  assert.throws(() => nested(4), { name: "RangeError", message: /only 3 deep/ });
});

test("options that are remembered stay apart, last while in use, and do not pile up", () => {
  const pinball = (i) => score(Y, P, { metrics: `pinball(${1 / (i + 2)})` });
  const others = (count) => Array.from({ length: count }, (_, i) => void pinball(i));
  const options = { metrics: "all", k: 1 };
  const expected = score(Y, P, options);
  assert.deepEqual(
    score(
      Y,
      withGetter(P, 1, () => others(100)),
      options,
    ),
    expected,
  );
  assert.equal(score(Y, P, { ...options, k: 2 }).r2_adjusted < expected.r2_adjusted, true);
  assert.deepEqual(["q2" in expected, score(Y, P, { ...options, reference: P }).q2], [false, 0]);
  assert.throws(() => score(Y, P, { ...options, k: "1" }), /k must be/);
  const before = memorySize();
  others(memorySize() / 100);
  assert.equal(memorySize(), before);
});

test("predictions of one truth share their rows, and those of several do not", () => {
  const y = [1, 2, 3, 50];
  const rows = [1.5, 2.5, 3.5, 45].map((a, i) => [a, [2, 3, 4, NaN][i]]);
  const [column, twice] = [y.map((x) => [x]), y.map((x) => [x, x])];
  const options = { nanPolicy: "omit" };
  for (const truth of [y, column]) {
    assert.deepEqual(score(truth, rows, options).rmse, [0.5, 1]);
    assert.deepEqual(new Accumulator(options).update(truth, rows).result().rmse, [0.5, 1]);
  }
  assert.deepEqual(score(twice, rows, options).n, [4, 3]);
});

test("a function of residuals refuses a second array, and points to score", () => {
  for (const name of ["sse", "mse", "rmse", "aic", "bic"])
    for (const more of [[P], [Float64Array.from(P), 2]])
      assert.throws(() => n4m[name](Y, ...more), {
        name: "TypeError",
        message: new RegExp(`^${name} takes one array, the residuals.* score\\(yTrue.*"${name}"`),
      });
});

test("no function ignores a surplus argument, but each may be a callback", () => {
  const sums = new Accumulator().update(Y, P);
  const full = {
    sse: [Y],
    mse: [Y],
    rmse: [Y],
    aic: [Y, 1],
    bic: [Y, 1],
    rmseFromMse: [1],
    aicFromMse: [1, 2, 1],
    bicFromMse: [1, 2, 1],
    rSquared: [Y, P],
    foldCounts: [Y, P, 2],
    withinFold: [Y, P, 2],
    listMetrics: [],
    statsRegressionScores: [Y, P],
    score: [Y, P, {}],
    scoreGroups: [Y, P, Y, {}],
    scoreModels: [Y, { P }, {}],
    rankModels: [Y, { P }, {}],
    calibration: [Y, { members: [P, P, P] }, {}],
    formatInterval: [1, 0, 2],
    formatP: [0.5, {}],
    scoreInterval: [Y, P, P, { level: 0.5 }],
    bootstrap: [Y, P, {}],
    compare: [Y, P, P, {}],
  };
  const functions = Object.keys(n4m).filter((name) => !["Accumulator", "N4mError"].includes(name));
  for (const name of functions)
    assert.throws(() => n4m[name](...full[name], P), new RegExp(`^TypeError: ${name} takes`));
  const methods = { update: [Y, P, {}], merge: [sums], result: [], toBytes: [] };
  for (const [name, given] of Object.entries(methods))
    assert.throws(() => sums[name](...given, P), new RegExp(`^TypeError: ${name} takes`));
  assert.throws(() => new Accumulator({}, P), /Accumulator takes 1 argument, not 2/);
  assert.throws(() => Accumulator.fromBytes(sums.toBytes(), P), /fromBytes takes/);

  assert.deepEqual([[3], [1, -7]].map(n4m.rmse), [3, 5]);
  assert.deepEqual(Array.from([[3], [1, -7]], n4m.sse), [9, 50]);
  assert.deepEqual([4, NaN].map(n4m.rmseFromMse), [2, NaN]);
  assert.deepEqual([sums.toBytes()].map(Accumulator.fromBytes)[0].result(), sums.result());
});

test("the types of the fit functions allow no surplus argument either", () => {
  const types = read("../../wasm/dist/types/src/fit.d.ts");
  assert.match(types, /rmse\(residuals: Values\): number/);
  assert.doesNotMatch(types, /\.\.\.args/);
});

test("an argument that shrinks while it is read is refused", () => {
  const buffer = new ArrayBuffer(24, { maxByteLength: 24 });
  const [typed, plain, rows] = [new Float64Array(buffer), [...P], P.map((p) => [p, p])];
  for (const [victim, shrink] of [
    [typed, () => buffer.resize(8)],
    [plain, () => plain.pop()],
    [rows, () => rows[2].pop()],
  ])
    assert.throws(() => score(withGetter(Y, 1, shrink), victim, { nanPolicy: "omit" }), /changed/);
});

test("every export has help with an example that runs", () => {
  const types = new URL("../../wasm/dist/types/src/", import.meta.url);
  const help = readdirSync(types)
    .map((name) => read(new URL(name, types)))
    .join("");
  for (const name of Object.keys(n4m)) {
    const declared = new RegExp(`/\\*\\*((?:(?!\\*/).)*)\\*/\\s*export \\w+ ${name}\\b`, "gs");
    const comments = [...help.matchAll(declared)].map((match) => match[1].replace(/^ \*/gm, ""));
    assert.ok(comments.length, name);
    for (const comment of comments) {
      const [, example] = comment.match(/@example([^@]*)/);
      const printed = [];
      const console = { log: (...values) => printed.push(format(...values)) };
      new Function("console", ...Object.keys(n4m), example)(console, ...Object.values(n4m));
      assert.deepEqual(printed, example.match(/(?<=; \/\/ ).*/g), name);
    }
  }
});

test("a reset keeps only the options", () => {
  const fresh = new Accumulator({ metrics: "mae" }).toBytes();
  const used = Accumulator.fromBytes(fresh).update(Y, P, { weights: Y.map(() => 2) });
  assert.deepEqual(used.reset().toBytes(), fresh);
  const again = new Accumulator().update(Y, P).reset();
  assert.equal(again.update([3], { members: [[1, 5]] }).result().crps, 1);
});
