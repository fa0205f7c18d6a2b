// Ways to take the table of scores away. None gives a table that is unfinished or out of date.
import { html } from "lit-html";
import { commandsOf } from "../export/command.js";
import { copy, download } from "../export/deliver.js";
import { clipboardOf, csvOf, workbookOf } from "../export/sheet.js";
import { finishedResult, state, update } from "../session.js";
import { button } from "./controls.js";

/** @import { Result } from "../session.js" */

/** @type {(name: string, make: (result: Result) => Blob | Promise<Blob>) => Promise<void>} */
async function save(name, make) {
  const waiting = { text: `${name} will be saved as soon as the table is finished.` };
  if (state.step) update({ notice: waiting });
  const result = await finishedResult();
  if (state.notice === waiting) update({ notice: undefined });
  if (result) return download(name, () => make(result));
  update({ notice: { text: `${name} was not saved, since its table was not finished.` } });
}

/** A browser lets a page copy only during the click, so this cannot wait. */
function copyTable() {
  if (state.result && !state.step) return copy("The table", clipboardOf(state.result));
  const lacking = state.step === "resampling" ? "intervals" : "scores";
  update({ notice: { text: `Nothing was copied, since the ${lacking} are not ready yet.` } });
}

/** @param {Result} result */
export function takeaway({ source, outline }) {
  const { choices } = state;
  const stem = source.name.replace(/\.\w+$/, "");
  const commands = commandsOf({ source, outline, choices }).join("\n");
  const hint = [
    source.kind === "paste" && `Save the pasted cells as ${source.name} first.`,
    source.kind === "file" && "Run it in the file’s folder.",
    choices.group && "The first line scores all rows, and the second each group.",
  ];
  return html`
    <div class="row">
      ${button("Copy table", copyTable)}
      ${button("Download CSV", () => save(`${stem}-scores.csv`, csvOf))}
      ${button("Download for Excel", () => save(`${stem}-scores.xlsx`, workbookOf))}
    </div>
    <details class="command">
      <summary><span>The same table from the command line</span></summary>
      <pre id="command">${commands}</pre>
      <div class="row">
        ${button("Copy command", () => copy("The command", { "text/plain": commands }))}
        ${source.kind === "file" ? "" : button("Download the data", () => download(source.name, () => source.content))}
        <p class="hint">${hint.filter(Boolean).join(" ")}</p>
      </div>
    </details>
  `;
}
