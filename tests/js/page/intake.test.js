// No slip loses the table.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { assertCommandGivesTable } from "./command.js";
import { expected, lines, visit } from "./driver.js";

const OWN = "y,pred\n1,2\n3,5\n";
const SCORES = [expected([1, 3], [2, 5])];
const latin1 = (text) => Buffer.from(text, "latin1");
const NOISE = createHash("shake256", { outputLength: 3000 }).update("noise").digest();

test("names a file that holds no table, and keeps the one it has", async (t) => {
  const user = await visit(t);
  await user.open(OWN);
  for (const [name, content, cause] of [
    [
      "plot.png",
      await user.page.screenshot({ clip: { x: 0, y: 0, width: 9, height: 9 } }),
      "a picture",
    ],
    ["paper.pdf", "%PDF-1.4\n1 0 obj\n2 0 obj\n", "a PDF"],
    ["old.xls", latin1("\xd0\xcf\x11\xe0\xa1\xb1"), "save it as xlsx"],
    ["noise.csv", NOISE, "damaged"],
    ["cut.xlsx", Buffer.concat([latin1("PK\x03\x04"), NOISE]), "damaged"],
    ["torn.csv", "y,pred\n1,2\n1,5,2,5\n3,4\n5,6\n7,8", "Line 3 has 4 cells"],
    ["names.csv", "name,y\nA,1\nB,2", "two columns of numbers, but it has one"],
    ["none.csv", "", "empty"],
  ]) {
    await user.open(content, name);
    assert.match(await user.text("#notice"), RegExp(`^${name} was not opened.*${cause}`));
    assert.deepEqual(await user.scores(), SCORES);
  }
});

test("takes no sentence or lone column for a table, and asks about a stray paste", async (t) => {
  const user = await visit(t);
  await user.open(OWN);
  await user.field("Paste cells").pressSequentially("x");
  await user.submitTyped();
  assert.match(await user.text("#notice"), /nothing changed/);
  for (const [text, notice] of [
    ["1,5\n2,25\n3,75\n", /nothing changed. It is one column with decimal commas/],
    ["Gehalt\n1,5\n2,25\n3,75\n", /nothing changed|not open yet/],
    ["We ran 12 samples on 3 days", /nothing changed/],
    ["Take 2 of 3\nThen 4 of 5\n", /You pasted 2 rows/],
  ]) {
    await user.paste(text, "textarea");
    assert.match(await user.text("#notice"), notice);
    assert.deepEqual(await user.scores(), SCORES);
  }
  await user.paste("y\tpred\n1\t2\n3\t9\n");
  assert.deepEqual(await user.scores(), SCORES);
  await user.press("Score them instead");
  assert.deepEqual(await user.scores(), [expected([1, 3], [2, 9])]);
});

test("keeps the file that was opened last, whichever is read first", async (t) => {
  const user = await visit(t);
  await user.page.evaluate(() => {
    const read = Blob.prototype.arrayBuffer;
    const late = new Promise((resolve) => (window.finishReading = resolve));
    Blob.prototype.arrayBuffer = async function () {
      const bytes = await read.call(this);
      return this.name === "large.csv" ? late.then(() => bytes) : bytes;
    };
  });
  const buffer = Buffer.from(`y,pred\n${lines(99, (i) => `${i},${2 * i}`)}`);
  await user.page.setInputFiles("#file", { name: "large.csv", mimeType: "text/csv", buffer });
  await user.open(OWN, "small.csv");
  await user.page.evaluate(() => window.finishReading());
  await user.wait();
  assert.equal(await user.text("#status h2"), "small.csv");
  assert.deepEqual(await user.scores(), SCORES);
});

test("keeps the choices for a corrected file", async (t) => {
  const user = await visit(t);
  const table = (last) => `site,a,b\nA,1,2\nA,2,2\nB,4,5\nB,7,${last}\n`;
  await user.open(table(70));
  await user.choose("Truth", "a");
  await user.choose("Prediction", "b");
  await user.choose("Group by", "site");
  const before = await user.scores();
  await user.open(table("7,5"));
  await user.open(table(7.5));
  assert.deepEqual((await user.scores()).slice(1), [before[1], expected([4, 7], [5, 7.5])]);
});

test("asks for the header's line and the separator, or lets them be chosen", async (t) => {
  const user = await visit(t);
  for (const [bytes, answer] of [
    ["7,12\ny,pred\n1,2\n3,5\n", "The header is line 2"],
    ["y pred note\n1 2 fine\n3 5 a bit late\n", "The separator is a space"],
  ]) {
    await user.open(bytes);
    await user.press(answer);
    assert.deepEqual(await user.scores(), SCORES);
    await assertCommandGivesTable(user, { name: "f.csv", bytes });
  }
  const bytes = "y,pred\n7,7,7\ny;pred\n1;2\n3;5\n";
  await user.open(bytes);
  await user.press("Open it anyway");
  await user.choose("Separator", "Semicolon");
  await user.choose("Header", "Line 3");
  assert.deepEqual(await user.scores(), SCORES);
  await assertCommandGivesTable(user, { name: "f.csv", bytes });
});
