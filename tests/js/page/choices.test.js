// What is shown follows from the present table and the visible choices, and from nothing else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCommandGivesTable, recordsOf } from "./command.js";
import { expected, lines, visit } from "./driver.js";

test("asks anew for each table, and keeps each table's own answers", async (t) => {
  const user = await visit(t);
  await user.paste("y\tpred\n987\t950\n1.234\t1.300\n", "textarea");
  await user.press("The decimal mark is a comma");
  const thousands = [expected([987, 1234], [950, 1300])];
  assert.deepEqual(await user.scores(), thousands);
  await user.paste("y\tpred\n1.234\t1.300\n2.456\t2.363\n", "textarea");
  assert.match(await user.text("#questions"), /^Which is the decimal mark\?/);
  assert.deepEqual(await user.scores(), [expected([1.234, 2.456], [1.3, 2.363])]);
  await user.press("Previous table");
  assert.deepEqual(await user.scores(), thousands);

  const withTotal = (last) => `id,y,pred\na,1,2\nb,2,2\nc,4,5\nTotal,${last},30\n`;
  await user.open(withTotal(20));
  await user.press("Score it as a sample");
  assert.deepEqual(await user.scores(), [expected([1, 2, 4, 20], [2, 2, 5, 30])]);
  await user.open(withTotal(21));
  assert.match(await user.text("#questions"), /^Is this a total\? Line 5/);
  await user.press("Leave it out as a total");
  assert.deepEqual(await user.scores(), [expected([1, 2, 4], [2, 2, 5])]);
  await assertCommandGivesTable(user, { name: "f.csv", bytes: withTotal(21) });
  await user.choose("Group by", "id"); // the total is then a group, but still no sample
  assert.deepEqual(
    (await user.scores()).map(([n]) => n),
    [3, 1, 1, 1, 1],
  );
  await assertCommandGivesTable(user, { name: "f.csv", bytes: withTotal(21) });
});

test("lets no choice act once its control is out of view", async (t) => {
  const user = await visit(t);
  await user.open("id,y,pred,base\na,1,2,1\nb,2,2,3\n,4,5,4\nd,9,1,\n");
  const first = await user.scores();
  await user.unfold("Metrics");
  await user.tick(/^Q²/);
  await user.choose("Reference", "base");
  await user.press("Leave out 1 row");
  assert.equal((await user.scores())[0][0], 3);
  await user.tick(/^Q²/);
  assert.deepEqual(await user.scores(), first);

  await user.unfold("Intervals");
  await user.choose("Confidence level", "90%");
  await user.choose("Clusters", "id");
  assert.equal((await user.scores())[0][0], 3);
  await user.choose("Confidence level", "No intervals");
  assert.deepEqual(await user.scores(), first);
});

test("undoes no choice while the arrow keys go through a menu", async (t) => {
  const user = await visit(t);
  await user.open("y,pred,fold,other\n1,2,1,3\n2,2,1,5\n4,5,2,4\n9,7,2,8\n");
  const chosen = () =>
    Promise.all(["Truth", "Prediction", "Group by"].map((x) => user.field(x).inputValue()));
  for (let i = 0; i < 2; i++) await user.field("Prediction").press("ArrowDown");
  assert.deepEqual(await chosen(), ["y", "other", "fold"]);
  for (const key of ["End", "ArrowUp", "ArrowUp"]) await user.field("Truth").press(key);
  assert.deepEqual(await chosen(), ["pred", "other", "fold"]);
});

test("gives a hint at a field whose number will not do, and keeps the scores", async (t) => {
  const user = await visit(t);
  await user.open(`y,pred\n${lines(9, (i) => `${i},${(i * 5) % 7}`)}`);
  await user.unfold("Metrics");
  await user.unfold("Intervals");
  await user.choose("Confidence level", "95%");
  const before = await user.scores();
  for (const name of [/^Pinball/, /^AIC /]) await user.tick(name);
  for (const [label, text, hint] of [
    ["q of pinball", "90", /from 0 to 1/],
    ["Fitted parameters, k", "2.5", /integer|whole/],
    ["Block length", "1,000", /^Write 1000 or 1\./],
    ["Seed", "lucky", /not a number/],
  ]) {
    await user.type(label, text);
    assert.match(await user.hint(label), hint);
    assert.deepEqual(await user.scores(), before);
  }
  await user.type("q of pinball", "0,9");
  assert.equal(await user.hint("q of pinball"), "");
  assert.match(await user.text("#scores thead"), /Pinball\(0\.9\)/);
});

test("takes filters and codes as people type them, or asks", async (t) => {
  const user = await visit(t);
  const bytes =
    "dose,Conc > LOQ,y,pred\n5,1,1,2\n1000,1,2,4\n2000,0,4,5\n3000,1,9,7\n4000,1,-999,-99\n";
  await user.open(bytes);
  await user.unfold("Rows");
  await user.type("Codes for a missing value", "-999, -99, BLQ");
  assert.equal(await user.hint("Codes for a missing value"), "No cell holds “BLQ”.");
  await user.press("Leave out 1 row");
  await user.addFilter(1, "dose", "≥", "1,000");
  assert.match(await user.text("#questions"), /^Which value does the filter on “dose” mean\?/);
  assert.deepEqual(await user.scores(), []);
  await user.press("It is 1000");
  await user.addFilter(2, "Conc > LOQ", "=", "1");
  assert.deepEqual(await user.scores(), [expected([2, 9], [4, 7])]);
  await assertCommandGivesTable(user, { name: "f.csv", bytes });
  await user.type("Value of filter 1", "high");
  assert.match(await user.hint("Value of filter 1"), /not a plain number/);
});

test("leaves out just the row whose flag is a word, and only in that table", async (t) => {
  const user = await visit(t);
  const bytes = "ID,MDV,DV,IPRED\n1,1,0,9\n1,0,5,4\n1,BLQ,0.1,2\n2,,7,9\n";
  await user.open(bytes);
  await user.press("Leave out the rows where MDV is “BLQ”");
  assert.deepEqual(await user.scores(), [expected([5, 7], [4, 9])]);
  await assertCommandGivesTable(user, { name: "f.csv", bytes });
  await user.open(bytes, "other.csv");
  assert.doesNotMatch(await user.text(".settings summary"), /BLQ/);
  assert.deepEqual(await user.scores(), []);
});

test("waits with a download for the intervals, and states every choice in it", async (t) => {
  const user = await visit(t);
  await user.choose("Group by", "None");
  await user.unfold("Metrics");
  await user.tick(/^AIC /);
  await user.type("Fitted parameters, k", "13");
  await user.unfold("Intervals");
  await user.choose("Confidence level", "90%");
  await user.field("Seed").fill("7"); // which the click on the button will commit
  const [record] = recordsOf((await user.download("Download CSV")).bytes);
  assert.deepEqual([record.k, record.seed, record.confidence_level], ["13", "7", "0.9"]);
  assert.equal(Number(record.rmse_low), (await user.scores())[0][2]);

  const notice = await user.field("Confidence level").evaluate((menu) => {
    menu.value = "0.99";
    menu.dispatchEvent(new Event("change"));
    document.querySelector("[aria-label='Copy table']").click();
    return document.querySelector("#notice").textContent;
  });
  assert.match(notice, /Nothing was copied, since the scores are not ready/);
});
