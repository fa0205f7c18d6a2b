// The table of scores and the plots.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listMetrics, score, scoreModels } from "../../../wasm/src/index.js";
import { columnsOf, example, expected, visit } from "./driver.js";

const TECATOR = columnsOf(example("tecator_oof.csv"));

test("rounds as the command does, or shows all digits", async (t) => {
  const user = await visit(t);
  await user.open("y,pred\n0,1\n400,399\n800,801\n");
  assert.deepEqual(await user.texts("#scores td"), ["3", "1", "1", "0.333333", "0.999991"]);
  await user.tick("All digits");
  assert.deepEqual(
    await user.texts("#scores td"),
    expected([0, 400, 800], [1, 399, 801]).map(String),
  );
});

test("shows predictions side by side, with intervals and the difference from a baseline", async (t) => {
  const user = await visit(t);
  await user.choose("Group by", "None");
  await user.addPrediction(2, "fat_ref");
  const { fat_true: y, fat_pred, fat_ref } = TECATOR;
  assert.deepEqual(await user.scores(), [expected(y, fat_pred), expected(y, fat_ref)]);
  await user.choose("Prediction to plot", "fat_ref");
  assert.match(await user.text("#residuals"), /fat_ref − fat_true/);

  await user.unfold("Intervals");
  await user.choose("Baseline", "fat_ref");
  const [row] = scoreModels(y, { fat_pred, fat_ref }, { baseline: "fat_ref", metrics: "rmse" });
  const [own, difference] = await user.scores();
  assert.deepEqual(own.slice(1, 4), [row.rmse, row.rmse_low, row.rmse_high]);
  assert.deepEqual(difference.slice(0, 4), [
    row.rmse_diff,
    row.rmse_diff_low,
    row.rmse_diff_high,
    row.rmse_p,
  ]);
  assert.match(
    await user.text("#scores"),
    /2\.67 2\.23 to 3\.67.*-10\.2 -11\.2 to -9\.1 p < 0\.0001/,
  );
  await user.choose("Clusters", "fold");
  assert.match(await user.text("#scores"), /no interval/);
  assert.match(await user.text("#notes"), /the clusters of fold.*An interval .*too few/);
});

test("offers the package's metrics with formula and sign, and weights", async (t) => {
  const user = await visit(t);
  await user.unfold("Metrics");
  const picker = await user.text("details:has(.metrics)");
  const others = /^(mean|crps.*|spread.*|wis|wql|sql|mase|rmsse|coverage.*|width.*|interval_.*)$/;
  for (const { name, formula, better } of listMetrics().filter(({ name }) => !others.test(name)))
    assert.ok(picker.includes(`${better} is better ${formula}`), name);
  assert.doesNotMatch(picker, /members|a loss of your own|y_train|upper -/);
  for (const title of ["MPE", "MdAPE", "Within percent(r)", "SEC", "RER", "LoA lower"])
    assert.ok(picker.includes(`${title} `), title);
  for (const name of [/^Pinball/, /^AIC /, /^Q²/]) await user.tick(name);
  assert.match(await user.text("#notes"), /AIC is not shown, since it needs the number of fitted/);
  await user.type("q of pinball", "0.9");
  await user.type("Fitted parameters, k", "13");
  await user.choose("Reference", "fat_ref");
  const { fat_true: y, fat_pred: p, fat_ref: reference, protein_true: weights } = TECATOR;
  const more = score(y, p, { metrics: "pinball(0.9),aic,q2", k: 13, reference });
  assert.deepEqual((await user.scores())[0].slice(5), [more["pinball(0.9)"], more.aic, more.q2]);

  await user.choose("Weights", "protein_true");
  assert.deepEqual((await user.scores())[0].slice(0, 5), expected(y, p, { weights }));
  assert.match(await user.text("#notes"), /AIC is not shown, since it has no weighted form/);
});

test("counts each row's ratios", async (t) => {
  const user = await visit(t);
  await user.open("y,pred_good,pred_bad\n1,1.5,-1\n2,3,0\n4,5,4\n");
  await user.unfold("Metrics");
  await user.tick(/^GMFE/);
  assert.deepEqual(await user.texts("#scores tr > :nth-child(3)"), ["Ratios", "3", "1"]);
  assert.match(await user.text("#notes"), /the worse prediction may look better/);
});

test("spreads the points on log axes, and lets no labels of ticks touch", async (t) => {
  const user = await visit(t);
  const boxes = (selector) =>
    user.page.$$eval(selector, (all) =>
      all.filter((x) => x.textContent || x.r).map((x) => x.getBoundingClientRect().toJSON()),
    );
  await user.tick("Log axes");
  for (const rows of ["2,5e-154\n20,1e-9\n98,74", "110000,120000\n860000,790000", "1.5,2\n9,8"]) {
    await user.open(`y,pred\n${rows}\n`);
    const xs = (await boxes("#agreement .mark")).map(({ x }) => x);
    assert.ok(Math.max(...xs) - Math.min(...xs) > 60, rows);
    if (rows.includes("e-154")) assert.match(await user.text("#plots"), /Rings at the edge/);
    const ticks = await boxes("#agreement .tick");
    const touch = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 9;
    assert.ok(
      ticks.length > 4 && !ticks.some((a) => ticks.some((b) => a !== b && touch(a, b))),
      rows,
    );
  }
});

test("has readable ticks at any magnitude", async (t) => {
  const user = await visit(t);
  await user.tick("Log axes");
  await user.open("y,pred\n0,5e-154\n2,1e-20\n50,40\n-1,3\n");
  assert.match(await user.text("#plots"), /The first plot lacks 2 points: a log axis has no place/);
  await user.tick("Log axes");
  for (const rows of ["1e-21,2e-21\n3e-21,9e-21", "1e200,2e200\n3e200,9e200", "5,5\n5,5"]) {
    await user.open(`y,pred\n${rows}\n`);
    const ticks = (await user.texts("#agreement .tick")).filter(Boolean);
    assert.ok(new Set(ticks).size > 2 && ticks.every((tick) => tick.length < 9), String(ticks));
  }
});

test("tells the row and group of a point, by mouse and by keyboard", async (t) => {
  const user = await visit(t);
  await user.open("site,y,pred\nA,5,2\n\nB,1,4\nA,9,8.5\n");
  await user.choose("Group by", "site");
  await user.page.locator("#agreement .mark").last().hover();
  assert.equal(await user.text("#agreement .tip"), "Line 5, site A: y 9, pred 8.5");
  await user.page.locator("#residuals .plot").press("Home");
  await user.page.keyboard.press("ArrowRight");
  assert.equal(await user.text("#residuals .tip"), "Line 4, site B: y 1, pred 4");
});
