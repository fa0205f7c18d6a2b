// Shows what was read, and lets the user read it otherwise.
import { html } from "lit-html";
import { choose, state } from "../session.js";
import { counted, leftOutInWords, lineRanges, shortened, SIGNS } from "../words.js";
import { menuField } from "./controls.js";

/** @import { Outline } from "../work/outline.js" */

const FIRST_COLUMNS = 30; // a table of spectra has thousands
const HEADER_LINES = 100; // on offer

/** Each by a name that both browsers and Python know. @type {[string, string][]} */
const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["cp1252", "Western (cp1252)"],
  ["cp1250", "Central European (cp1250)"],
  ["cp1251", "Cyrillic (cp1251)"],
  ["cp1253", "Greek (cp1253)"],
  ["cp1254", "Turkish (cp1254)"],
  ["cp1257", "Baltic (cp1257)"],
  ["macintosh", "Mac Roman"],
  ["ms932", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB18030)"],
  ["big5", "Chinese (Big5)"],
  ["euc-kr", "Korean (EUC-KR)"],
  ["utf-16le", "UTF-16"],
  ["utf-16be", "UTF-16, big-endian"],
];

/** @type {[string, string][]} */
const DECIMALS = [
  ["", "From the data"],
  [".", "Point"],
  [",", "Comma"],
];

/** @type {[string, string][]} */
const SEPARATORS = [
  ["", "From the data"],
  ["\t", "Tab"],
  [";", "Semicolon"],
  ["|", "Bar"],
  [",", "Comma"],
  [" ", "Space"],
];

/** @param {string} label */
export const encodingMenu = (label) =>
  menuField(label, ENCODINGS, state.choices.encoding, (encoding) => choose({ encoding }));

/** @param {boolean | number} header */
function headerMenu(header) {
  const length = Math.max(HEADER_LINES, Number(header));
  /** @type {[string, string][]} */
  const options = [
    ["true", "From the data"],
    ["false", "None"],
  ];
  for (let line = 1; line <= length; line++) options.push([String(line), `Line ${line}`]);
  return menuField("Header", options, String(header), (x) => choose({ header: JSON.parse(x) }));
}

/** @param {Outline["first"]} first */
function firstRows({ names, rows, lines }) {
  const { truth, models, group, meanOver, weights, reference, cluster } = state.choices;
  const used = new Set([truth, ...models, group, meanOver, weights, reference, cluster]);
  const shown = [...names.keys()].filter((j) => j < FIRST_COLUMNS || used.has(names[j]));
  const look = (/** @type {number} */ j) => (used.has(names[j]) ? "used" : "");
  return html`
    <div class="scroller" role="region" aria-label="The first rows" tabindex="0">
      <table id="first-rows">
        <thead>
          <tr>
            <th scope="col">Line</th>
            ${shown.map((j) => html`<th scope="col" class=${look(j)}>${shortened(names[j], 40)}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row, i) => html`
              <tr>
                <th scope="row">${lines[i]}</th>
                ${shown.map((j) => html`<td class=${look(j)}>${shortened(row[j], 40)}</td>`)}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}

/** @param {Outline} outline */
function findings({ count, first, separator, hasHeader, leftOut, sheet }) {
  const { rows } = state;
  const size = `${counted(count, "row")} of ${counted(first.names.length, "column")}`;
  const layout = `${sheet ? `on the sheet ${sheet.name}` : `separated by ${SIGNS[separator]}s`}${hasHeader ? "" : ", without a header"}`;
  const mark = rows?.decimal ? ` The decimal mark is a ${SIGNS[rows.decimal]}.` : "";
  const reasons = (rows?.leftOut ?? leftOut).map(
    (each) => html`<li><b>${leftOutInWords(each)}:</b> ${lineRanges(each.lines)}</li>`,
  );
  return html`<p>${size}, ${layout}.${mark}</p>
    ${firstRows(first)}
    <ul class="notes">
      ${reasons}
    </ul>`;
}

export function account() {
  const { source, outline, choices } = state;
  return html`
    <section id="account" class="card" aria-labelledby="account-title">
      <h3 id="account-title">What was read</h3>
      ${outline ? findings(outline) : html`<p>No table yet.</p>`}
      <div class="row">
        ${menuField("Decimal mark", DECIMALS, choices.decimal, (decimal) => choose({ decimal }))}
        ${source.sheets ? "" : menuField("Separator", SEPARATORS, choices.separator, (separator) => choose({ separator }))}
        ${headerMenu(choices.header)}
        ${source.kind === "file" && !source.sheets ? encodingMenu("Encoding") : ""}
      </div>
    </section>
  `;
}
