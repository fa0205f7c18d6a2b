// Workbooks get the command's verdicts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertCommandGivesTable, runCommand } from "./command.js";
import { expected, visit } from "./driver.js";

const BOOKS = JSON.parse(
  execFileSync("python", [fileURLToPath(new URL("workbooks.py", import.meta.url))]),
);

async function openBook(user, stem) {
  const file = { name: `${stem}.xlsx`, bytes: Buffer.from(BOOKS[stem], "base64") };
  await user.open(file.bytes, file.name);
  return file;
}

const refusalOf = async (file) =>
  (await runCommand(`n4m-stats ${file.name} --true y --pred pred`, file)).err;

test("loads its reader late, asks for the sheet, and tells what is hidden", async (t) => {
  const user = await visit(t);
  const scripts = () =>
    user.page.evaluate(
      () => performance.getEntriesByType("resource").filter((x) => x.name.endsWith(".js")).length,
    );
  assert.equal(await scripts(), 1);
  const file = await openBook(user, "lab");
  assert.equal(await scripts(), 2);
  assert.match(await user.text("#notice"), /“First”, “Old” \(hidden\) all have a table/);
  assert.match(await refusalOf(file), /'First', 'Old' all have such a table/);
  await user.press("Sheet First");
  await user.choose("Group by", "g");
  assert.deepEqual((await user.scores())[1], expected([1.125, 987], [2, 988]));
  assert.match(await user.text("#questions"), /^The sheet hides 1 row/);
  await assertCommandGivesTable(user, file);
  await user.press("Read only the visible rows");
  assert.match(await user.text("#account"), /1 line left out that the sheet hides: line 6/);
  await assertCommandGivesTable(user, file);

  await user.choose("Sheet", "Old (hidden)");
  assert.match(await user.text("#questions"), /^The workbook hides the sheet “Old”/);
  assert.doesNotMatch(await user.text("#command"), /--visible-rows/);
  await assertCommandGivesTable(user, file);
});

test("reads formulas, labels and numbers in text as the command does", async (t) => {
  const user = await visit(t);
  for (const [stem, n] of Object.entries({ comma: 2, forecast: 4, summary: 3 })) {
    const file = await openBook(user, stem);
    assert.equal((await user.scores())[0][0], n, stem);
    await assertCommandGivesTable(user, file);
  }
  await user.unfold("Rows");
  await user.choose("Rows that may be totals", "Keep");
  assert.equal((await user.scores())[0][0], 4);

  for (const [stem, ours, theirs] of [
    ["uncalculated", /“=B2\*1.1” is a formula without a value/, /'=B2\*1.1' has no value/],
    ["valueless", /“=B2\*1.1” is a formula without a value/, /'=B2\*1.1' has no value/],
    ["errors", /“#DIV\/0!” is not a number/, /'#DIV\/0!' is not a number/],
    ["ambiguous", /^Which is the decimal mark\? Line 2, column “pred”: “1.020”/, /--decimal/],
  ]) {
    assert.match(await refusalOf(await openBook(user, stem)), theirs);
    assert.match(await user.text("#questions"), ours);
    assert.deepEqual(await user.scores(), []);
  }
  await user.press("The decimal mark is a comma");
  assert.deepEqual(await user.scores(), [expected([1.125, 2.25], [1020, 4])]);

  const file = await openBook(user, "labels");
  await user.choose("Group by", "g");
  await assertCommandGivesTable(user, file);
});

test("refuses a damaged workbook, and one beyond its limit", async (t) => {
  const user = await visit(t);
  for (const [stem, cause] of Object.entries({
    flipped: /damaged/,
    far: /spans? 81,920,000 cells/,
  })) {
    assert.match(await refusalOf(await openBook(user, stem)), cause);
    assert.match(await user.text("#notice"), cause);
  }
});
