// Where the data comes from, and how far the work on it is.
import { html } from "lit-html";
import about from "../../../examples/DATA.md?raw";
import { takeFile, takeText } from "../intake.js";
import { open, openExample, state, update } from "../session.js";
import { counted, leftOutInWords } from "../words.js";
import { button, inputOf } from "./controls.js";

/** @param {import("../work/reading.js").Source} source */
const titleOf = ({ kind, name }) =>
  ({ example: "Tecator example", paste: "Pasted cells", file: name })[kind];

/** @param {Event} event */
function onFile(event) {
  const input = inputOf(event);
  for (const file of input.files ?? []) takeFile(file);
  input.value = ""; // so that the same file can be chosen again once it is corrected
}

/** @param {SubmitEvent} event */
function onTyped(event) {
  event.preventDefault();
  takeText(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("cells")), true);
}

export function sourceBar() {
  const { source, previous } = state;
  return html`
    <form class="source" aria-label="Data" @submit=${onTyped}>
      <label class="button primary">
        Open a file <input id="file" class="unseen" type="file" @change=${onFile} />
      </label>
      <textarea
        name="cells"
        rows="1"
        aria-label="Paste cells"
        placeholder="or paste cells"
      ></textarea>
      <button class="typed">Score this text</button>
      ${source.kind === "example" ? "" : button("Example", openExample)}
      ${previous && button(source.kind === "example" ? "Back to my data" : "Previous table", () => open(previous))}
    </form>
  `;
}

export function notice() {
  const { text, isError, offers = [] } = state.notice ?? {};
  const body = html`
    <div class="callout notice ${isError ? "error" : ""}">
      <p>${text}</p>
      ${offers.map(([text, act]) => button(text, act, isError ? "" : "primary"))}
      ${button("Dismiss", () => update({ notice: undefined }))}
    </div>
  `;
  return html`<div id="notice" role="status">${text && body}</div>`;
}

function progressInWords() {
  const { opening, step, result } = state;
  if (opening) return `Opening ${opening}…`;
  if (step === "reading" || step === "scoring") return "Working…";
  if (!result) return "Not scored";
  const leftOut = result.rows.leftOut.map(leftOutInWords);
  const scored = `${counted(result.scores.n[0], "row")} scored`;
  const invitation = result.source.kind === "example" && "open or drop your own file to replace it";
  const more = step ? "working out the intervals…" : invitation;
  return [scored, ...leftOut, more].filter(Boolean).join("; ");
}

export const status = () => html`
  <div id="status" role="status">
    <h2>${titleOf(state.source)}</h2>
    <p>${progressInWords()}</p>
  </div>
`;

// The owner's permission note must stay with the data, so it comes from the file that holds it.
const PERMISSION = (about.match(/^>.*/gm) ?? []).map((line) => line.slice(1)).join("\n");

export const credit = () =>
  state.source.kind === "example"
    ? html`
        <section id="credit" aria-label="About the example">
          <p>
            The example has the water, fat and protein of 215 meat samples, and their out-of-fold
            predictions from near-infrared spectra. The columns that end in “ref” are the mean of
            the training folds. The data’s owner, Tecator, gives this permission:
          </p>
          <blockquote>${PERMISSION.split("\n\n").map((text) => html`<p>${text}</p>`)}</blockquote>
        </section>
      `
    : "";
