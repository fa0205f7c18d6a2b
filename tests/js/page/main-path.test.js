// What most users do. This file also runs in Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import writeExcelFile from "write-excel-file/node";
import { columnsOf, example, expected, visit } from "./driver.js";

const TECATOR = columnsOf(example("tecator_oof.csv"));
const CLEAN = [expected([1.5, 1234.5, -3], [1.25, 1200, -2.5])];

test("opens with the example, whose credit is shown only with it", async (t) => {
  const user = await visit(t);
  const scores = await user.scores();
  assert.deepEqual(scores[0], expected(TECATOR.fat_true, TECATOR.fat_pred));
  assert.equal(scores.length, 6);
  assert.equal(await user.page.locator("#agreement .mark").count(), 215);
  const credit = await user.text("#credit");
  assert.match(
    credit,
    /recorded on a Tecator Infratec.*as long as this permission note is attached\.$/,
  );
  assert.doesNotMatch(credit, /[>`#]/);

  await user.choose("Truth", "water_true");
  const water = expected(TECATOR.water_true, TECATOR.water_pred);
  assert.deepEqual((await user.scores())[0], water);
  await user.open("y;pred\r\n1,5;1,25\r\n1234,5;1200\r\n-3;-2,5");
  assert.deepEqual(await user.scores(), CLEAN);
  assert.deepEqual(await user.texts("#credit"), []);
  await user.press("Example");
  assert.deepEqual((await user.scores())[0], water);
  assert.equal(await user.text("#credit"), credit);
  await user.press("Back to my data");
  assert.deepEqual(await user.scores(), CLEAN);
});

const CLIPBOARDS = {
  // As LibreOffice Calc 7.4 wrote it, in a German locale.
  LibreOffice:
    'Probe\tmeasured (mg/L)\tpredicted\tnote\nA 1\t1,5\t1,25\ta "good" one\n' +
    "B\t1234,5\t1200\ttwo lines\n\t\t\t\nC\t-3\t-2,5\t\n",
  // Excel ends lines with CR LF, quotes a cell that holds a line break, and keeps number formats.
  Excel:
    'Sample\t"Measured\n(mg/L)"\tPredicted\tNote\r\nA 1\t1.50 \t1.25 \ta "good" one\r\n' +
    'B\t1,234.50 \t1,200.00 \t"two\nlines"\r\n\t\t\t\r\nC\t-3.00 \t-2.50 \t\r\n',
};
for (const [program, text] of Object.entries(CLIPBOARDS))
  test(`scores cells that are pasted from ${program}`, async (t) => {
    const user = await visit(t);
    await user.paste(text);
    assert.deepEqual(await user.scores(), CLEAN);
  });

test("opens a workbook", async (t) => {
  const user = await visit(t);
  const cells = [
    ["y", "pred"],
    [1.5, 1.25],
    [1234.5, 1200],
    [-3, -2.5],
  ];
  await user.open(await writeExcelFile(cells).toBuffer(), "lab.xlsx");
  assert.deepEqual(await user.scores(), CLEAN);
});

test("takes a dropped file to a copied table, a download and saved plots", async (t) => {
  const user = await visit(t);
  await user.drop("site,y,pred\nA,1.5,1.25\nA,<LOQ,2\nB,1234.5,1200\nA,-3,-2.5\n");
  await user.press("Leave out 1 row");
  assert.deepEqual(await user.scores(), CLEAN);

  const [n, ...values] = CLEAN[0];
  const table = [
    [
      "file",
      "truth",
      "missing",
      "omit_missing",
      "prediction",
      "n",
      "n_omitted",
      "rmse",
      "mae",
      "bias",
      "r2",
    ],
    ["dropped.csv", "y", "<LOQ", "True", "pred", n, 1, ...values],
  ];
  const joined = (separator) => table.map((row) => `${row.join(separator)}\n`).join("");
  await user.press("Copy table");
  assert.equal((await user.clipboard()).text, joined("\t"));
  const csv = await user.download("Download CSV");
  assert.deepEqual([csv.name, String(csv.bytes)], ["dropped-scores.csv", `\ufeff${joined(",")}`]);

  const svg = await user.download("Save SVG of the residuals plot");
  assert.equal(svg.name, "dropped-pred-residuals.svg");
  assert.match(String(svg.bytes), /^<svg [^>]*width="89mm"/);
  assert.equal(String(svg.bytes).match(/class="mark"/g).length, 3);
  const { bytes } = await user.download("Save PNG of the agreement plot");
  assert.deepEqual([String(bytes.subarray(1, 4)), bytes.readUInt32BE(16)], ["PNG", 2102]);
  const at = bytes.indexOf("pHYs");
  const perInch = [4, 8].map((next) => Math.round(bytes.readUInt32BE(at + next) * 0.0254));
  assert.deepEqual([...perInch, bytes[at + 12]], [600, 600, 1]);
  assert.equal(bytes.readUInt32BE(at + 13), crc32(bytes.subarray(at, at + 13)));
});
