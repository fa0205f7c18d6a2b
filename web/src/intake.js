// Takes files and pasted cells. Each is read on the side, and replaces the table only if it holds
// one. Of two that are under way, the later wins.
import { formatOf } from "./formats.js";
import { guessPredictions } from "./guess.js";
import { failureOf, Job } from "./job.js";
import { isNumber } from "./reader/index.js";
import { adopt, probe, sourceOf, state, update } from "./session.js";
import { answerInWords, counted } from "./words.js";

/** @import { Wishes } from "./choices.js" */
/** @import { Notice } from "./session.js" */
/** @import { Outline } from "./work/outline.js" */
/** @import { Source } from "./work/reading.js" */

let lastTurn = 0;

/**
 * @param {string} name
 * @returns whether the user still wants it: nothing else has been opened since
 */
function begin(name) {
  const turn = ++lastTurn;
  update({ opening: name, notice: undefined });
  return () => turn === lastTurn && state.opening !== "";
}

/** @param {Notice} notice */
const tell = (notice) => update({ opening: "", notice });

/** @param {Outline} outline */
function checkIsTable({ numeric, count, first, separator, hasHeader }) {
  const isSplitNumber = (/** @type {string[]} */ row) => isNumber(row.join(",").trim());
  if (separator === "," && !hasHeader && first.rows.every(isSplitNumber))
    throw new Error("It is one column with decimal commas, and scores need two columns.");
  if (numeric.length < 2)
    throw new Error(
      `Scores need two columns of numbers, but it has ${numeric[0] ? "one" : "none"}.`,
    );
  if (count < 2 && (!hasHeader || separator === " ")) throw new Error("It has only one row.");
}

/**
 * @param {Source} source
 * @param {Partial<Wishes>} answers
 * @param {boolean} isMeant whether it came through a control for it
 */
async function consider(source, answers, isMeant) {
  const isPasted = source.kind === "paste";
  const name = isPasted ? "The text" : source.name;
  const isWanted = begin(isPasted ? "the text" : name);
  try {
    const outline = await probe(source, answers);
    if (!isWanted()) return;
    if (!outline.hasGarbledName || isPasted) checkIsTable(outline);
    const { count, names, numeric, separator } = outline;
    // Spreadsheets copy with tabs. Other text may be prose, unless it names a prediction.
    const isSure = !isPasted || separator === "\t" || guessPredictions(numeric, "").length > 0;
    const use = () => adopt(source, answers, outline);
    if (isSure && (isMeant || state.source.kind === "example")) return use();
    const text = `You pasted ${counted(count, "row")} of ${counted(names.length, "column")}.`;
    tell({ text, offers: [["Score them instead", use]] });
  } catch (error) {
    if (!isWanted()) return;
    const failure = failureOf(error);
    /** @type {NonNullable<Notice["offers"]>} */
    const offers = failure.answers.map((answer) => [
      answerInWords(answer),
      () => consider(source, { ...answers, ...answer }, true),
    ]);
    const isError = !offers.length;
    // The settings under “What was read” may yet find a table.
    if (!source.sheets && (isMeant || !isPasted))
      offers.push(["Open it anyway", () => adopt(source, answers)]);
    const verdict = isError ? "was not opened, so nothing changed" : "is not open yet";
    tell({ text: `${name} ${verdict}. ${failure.message}`, isError, offers });
  }
}

/** @type {Job<Blob, import("./workbook/unpacking.js").Sheet[]> | undefined} */
let unpacking;

/** @type {(content: Blob, isWanted: () => boolean) => Promise<Source["sheets"]>} */
async function sheetsOf(content, isWanted) {
  const worker = await import("./workbook/unpacking.js?worker&inline").catch(() => {
    throw new Error("The part of the page that reads workbooks could not be loaded.");
  });
  unpacking ??= new Job(worker.default);
  return isWanted() ? unpacking.run(content) : undefined;
}

/** @type {(file: File, isMeant?: boolean) => Promise<void>} */
export async function takeFile(file, isMeant = true) {
  const isWanted = begin(file.name);
  try {
    // A copy, since a browser will not read a file again once it has changed.
    const bytes = new Uint8Array(await file.arrayBuffer());
    const [source, format] = [sourceOf("file", file.name, bytes), formatOf(bytes)];
    if (format === "zip") source.sheets = await sheetsOf(source.content, isWanted);
    if (isWanted()) consider(source, source.sheets ? {} : { encoding: format }, isMeant);
  } catch (error) {
    const text = `${file.name} was not opened, so nothing changed. ${failureOf(error).message}`;
    if (isWanted()) tell({ text, isError: true });
  }
}

/** @type {(text: string, isMeant: boolean) => Promise<void>} */
export const takeText = (text, isMeant) =>
  consider(sourceOf("paste", "pasted.txt", text), {}, isMeant);

/** @type {(transfer: DataTransfer | null, isMeant: boolean) => void} */
export function take(transfer, isMeant) {
  const [text, file] = [transfer?.getData("text/plain"), transfer?.files[0]];
  // A spreadsheet offers a picture of its cells beside their text.
  if (file && !(text && file.type.startsWith("image/"))) takeFile(file, isMeant);
  else if (text) takeText(text, isMeant);
}
