// Files as users bring them, and the way out of each fault.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { example, expected, lines, visit } from "./driver.js";

test("lists the cells at fault, and offers to leave their rows out", async (t) => {
  const user = await visit(t);
  await user.open("y,pred\n1,2\n<LOQ,3\n4,#N/A\n6,7.5\n<LOQ,\n9,8\n");
  assert.match(
    await user.text("#questions"),
    /^4 cells .*Line 3, column “y”: “<LOQ” is not a number.*Line 4, column “pred”: “#N\/A” is missing/,
  );
  assert.deepEqual(await user.scores(), []);
  await user.press("Leave out 3 rows");
  assert.deepEqual(await user.scores(), [expected([1, 6, 9], [2, 7.5, 8])]);
  assert.match(await user.text("#account"), /3 lines left out for a missing value: lines 3–4, 6/);
  assert.equal(await user.page.evaluate(() => document.activeElement.tagName), "MAIN");
  await user.open("y,pred\n1,2\n3,1e999\n5,6");
  assert.match(await user.text("#questions"), /Line 3, column “pred”: “1e999” is infinite/);
});

test("chooses columns by name, or asks", async (t) => {
  const user = await visit(t);
  await user.open(example("theophylline.csv"));
  assert.match(await user.text("#questions"), /^Which column holds the predictions\?/);
  assert.deepEqual(await user.scores(), []);

  for (const [header, id] of [
    ["id,", (i) => `${i},`],
    ["", () => ""],
  ]) {
    const row = (i) => `${id(i)}${i < 800 ? `train,${i % 7},` : `test,${i % 7},${i % 5}`}`;
    await user.open(`${header}split,y_true,y_pred\n${lines(1000, row)}`, `${header}split.csv`);
    assert.equal(await user.field("Truth").inputValue(), "y_true");
    assert.equal(await user.field("Prediction").inputValue(), "y_pred");
    await user.press("Leave out 800 rows");
    assert.equal((await user.scores())[0][0], 200);
  }

  await user.open("Obs,y,Predicted\n1,5,4\n2,7,9\n");
  assert.deepEqual(await user.scores(), [expected([5, 7], [4, 9])]);
  await user.open("Measurement,Reference,Predicted\n1,5,4\n2,7,9\n3,8,8\n");
  assert.deepEqual(await user.texts("#questions button"), ["Measurement", "Reference"]);
  await user.press("Reference");
  assert.deepEqual(await user.scores(), [expected([5, 7, 8], [4, 9, 8])]);
  await user.open("ref,y,fitted\n6,5,4\n6,7,9\n");
  assert.match(await user.text("#questions"), /^Which column holds the measured values\?/);

  await user.open("1.5\t1\n2\t4\n7\t6\n");
  assert.match(await user.text("#questions"), /^Which column holds the measured values\?/);
  await user.choose("Truth", "Column 2");
  await user.choose("Prediction", "Column 1");
  await user.choose("Truth", "Column 1"); // which swaps them
  assert.deepEqual(await user.scores(), [expected([1.5, 2, 7], [1, 4, 6])]);
});

const nonmem = (...values) => values.map((x) => x.toExponential(4).replace("e+", "E+0")).join("  ");

test("lists NONMEM subjects in order, and explains NaN and the one colour", async (t) => {
  const user = await visit(t);
  const subject = (i) =>
    [
      nonmem(i + 1, 25, 0, 9),
      nonmem(i + 1, 0, 10 + i, 12 + i),
      nonmem(i + 1, 0, i ? 5 : 10, 6),
    ].join("\n");
  await user.open(`TABLE NO.  1\n ID AMT DV IPRED\n${lines(59, subject)}`, "sdtab1");
  await user.choose("Group by", "ID");
  const subjects = Array.from({ length: 59 }, (_, i) => String(i + 1));
  assert.deepEqual(await user.texts("#scores tbody th:first-child"), ["All rows", ...subjects]);
  assert.match(await user.text("#notes"), /NaN means that R² is undefined.*truth does not vary/);
  assert.match(await user.text("#plots"), /59 groups are too many to tell by colour/);
  assert.match(
    await user.text("#status"),
    /118 rows scored.*59 lines left out without an observation/,
  );
  await user.page.locator("#scores tr").last().scrollIntoViewIfNeeded();
  const header = await user.page.locator("#scores thead").boundingBox();
  const frame = await user.page.getByRole("region", { name: "Scores", exact: true }).boundingBox();
  assert.ok(Math.abs(header.y - frame.y) < 2, "the header stays in view");
});

test("filters rows", async (t) => {
  const user = await visit(t);
  const header = " DOSE TYPE DV PRED\n";
  const first = [nonmem(4, 0, 0, 0), nonmem(0, 0, 7, 6), nonmem(0, 1, 90, 3)].join("\n");
  await user.open(`${header}${first}\n${header}${nonmem(0, 0, 3, 5)}\n${nonmem(0, 0, 9, 9)}\n`);
  assert.equal((await user.scores())[0][0], 5);
  await user.unfold("Rows");
  await user.addFilter(1, "TYPE", "=", "0");
  await user.addFilter(2, "DOSE", "<", "0,5");
  assert.deepEqual(await user.scores(), [expected([7, 3, 9], [6, 5, 9])]);
  assert.match(await user.text("#account"), /left out for failing TYPE==0: line 4/);
  await user.type("Value of filter 1", "8");
  assert.match(await user.text("#questions"), /No rows are left/);
  await user.press("Remove filter 1");
  assert.equal((await user.scores())[0][0], 4);
});

test("asks about the encoding and the decimal mark, and shows what it read", async (t) => {
  const user = await visit(t);
  const text = "Lauf 1\nPrüfer\ty\tpred\nMüller\t987\t950\nMöller\t1.234\t1.300\nMüller\t5\t6\n";
  await user.open(Buffer.from(text, "latin1"));
  assert.match(await user.text("#questions"), /^Which encoding does this file have\?/);
  await user.press("Western European");
  assert.match(await user.text("#questions"), /^Which is the decimal mark\?.*two ways/);
  await user.press("The decimal mark is a comma");
  await user.choose("Group by", "Prüfer");
  assert.deepEqual((await user.scores())[0], expected([987, 1234, 5], [950, 1300, 6]));
  assert.deepEqual(await user.texts("#scores tbody th:first-child"), [
    "All rows",
    "Möller",
    "Müller",
  ]);
  const second = await user.texts("#first-rows tbody tr:nth-child(2) > *");
  assert.deepEqual(second, ["4", "Möller", "1.234", "1.300"]);
  assert.match(
    await user.text("#account"),
    /3 rows of 3 columns, separated by tabs\. The decimal mark is a comma.*as a title or note: line 1/,
  );
});

test(
  "scores 300,000 rows, and lets new work replace old work at once",
  { timeout: 180_000 },
  async (t) => {
    const user = await visit(t);
    const y = Array.from({ length: 300_000 }, (_, i) => ((i * 7919) % 100003) / 8);
    const p = y.map((value, i) => 1 + value + ((i * 31) % 101) / 4);
    await user.open(`id,y,pred\n${lines(y.length, (i) => `${i},${y[i]},${p[i]}`)}`);
    assert.deepEqual(await user.scores(), [expected(y, p)]);
    assert.match(await user.text("#plots"), /too many points to draw each/);
    await user.choose("Group by", "id");
    assert.match(await user.text("#notes"), /The first 200 of 300,000 groups/);

    await user.unfold("Intervals");
    await user.field("Confidence level").selectOption("95%");
    await user.page.waitForSelector("progress");
    assert.deepEqual((await user.scores())[0], expected(y, p));

    await user.page.context().setOffline(true); // a new worker needs no network
    t.after(() => user.page.context().setOffline(false));
    const ended = Promise.race(user.page.workers().map((worker) => once(worker, "close")));
    await user.open("a_true,a_pred\n1,2\n3,5\n", "small.csv");
    assert.deepEqual(await user.scores(), [expected([1, 3], [2, 5])]);
    await ended;
  },
);
