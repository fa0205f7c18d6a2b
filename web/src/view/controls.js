// Labelled controls.
import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";

/** @typedef {string | [value: string, text: string]} Option */

const LETTERS_IN_MENU = 22;

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @type {(label: string, options: Option[], value: string, set: (value: string) => void) => unknown} */
export const menu = (label, options, value, set) => html`
  <select aria-label=${label} @change=${(/** @type {Event} */ event) => set(inputOf(event).value)}>
    ${options.map((option) => {
      const [key, text] = typeof option === "string" ? [option, option] : option;
      return html`<option value=${key} .selected=${live(key === value)}>${text}</option>`;
    })}
  </select>
`;

/** @type {(none: string, names: string[], taken?: string[]) => Option[]} */
export const among = (none, names, taken = []) => [
  ["", none],
  ...names.filter((name) => !taken.includes(name)),
];

/** A closed menu cuts off a long name, so that is repeated below it. @type {typeof menu} */
export const menuField = (label, options, value, set) => html`
  <div class="field">
    <label><span>${label}</span>${menu(label, options, value, set)}</label>
    ${value.length > LETTERS_IN_MENU ? html`<small aria-hidden="true">${value}</small>` : ""}
  </div>
`;

/**
 * @typedef {(label: string, text: string, set: (text: string) => void,
 *   looks: {hint?: string, placeholder?: string, list?: string, isNumber?: boolean}) => unknown} TextControl
 */

/** @param {string} label */
const hintId = (label) => `hint-${label.replace(/\W/g, "-")}`;

/** What is wrong with the text in a field. @type {(label: string, hint?: string) => unknown} */
export const hintLine = (label, hint) =>
  html`<em id=${hintId(label)} class="wrong" aria-live="polite">${hint}</em>`;

/** Not of the type "number", which hides what it cannot parse. @type {TextControl} */
export const textInput = (label, text, set, { hint, placeholder, list, isNumber }) => html`
  <input
    aria-label=${label}
    aria-invalid=${Boolean(hint)}
    aria-describedby=${hintId(label)}
    inputmode=${isNumber ? "decimal" : "text"}
    placeholder=${placeholder ?? nothing}
    list=${list ?? nothing}
    .value=${text}
    @change=${(/** @type {Event} */ event) => set(inputOf(event).value.trim())}
  />
`;

/** @type {TextControl} */
export const textField = (label, text, set, looks) => html`
  <div class="field">
    <label><span>${label}</span>${textInput(label, text, set, looks)}</label>
    ${hintLine(label, looks.hint)}
  </div>
`;

/** @type {(label: unknown, isOn: boolean, set: (isOn: boolean) => void) => unknown} */
export const checkbox = (label, isOn, set) => html`
  <label class="check">
    <input
      type="checkbox"
      .checked=${live(isOn)}
      @change=${(/** @type {Event} */ event) => set(inputOf(event).checked)}
    />
    <span>${label}</span>
  </label>
`;

/** @type {(text: string, act: () => unknown, look?: string, label?: string) => unknown} */
export const button = (text, act, look = "", label = text) =>
  html`<button type="button" class=${look} aria-label=${label} @click=${act}>${text}</button>`;

/** @type {(what: string, act: () => void) => unknown} */
export const removeButton = (what, act) => button("×", act, "quiet remove", `Remove ${what}`);

/** A part that folds away, with a word on what is set in it. @type {(title: string, gist: string, body: unknown) => unknown} */
export const panel = (title, gist, body) => html`
  <details>
    <summary><span>${title}</span> <small>${gist}</small></summary>
    <div class="fields" tabindex="-1">${body}</div>
  </details>
`;
