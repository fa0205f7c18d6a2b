// The page. Its templates put in whatever comes from a file as text, never as markup.
import { html, render } from "lit-html";
import { take } from "./intake.js";
import { changes, openExample, state } from "./session.js";
import { account } from "./view/account.js";
import { plots } from "./view/plots.js";
import { questions } from "./view/questions.js";
import { scores } from "./view/scores.js";
import { settings } from "./view/settings.js";
import { credit, notice, sourceBar, status } from "./view/source.js";

const page = () => html`
  <header>
    <div>
      <h1>n4m-stats</h1>
      <p>Exact regression scores. Nothing is uploaded.</p>
    </div>
    ${sourceBar()}
  </header>
  <main tabindex="-1">
    <div class="summary">${notice()} ${status()}</div>
    ${questions()}
    <div class="controls">${settings()}</div>
    <div id="results" aria-busy=${Boolean(state.step || state.opening)} data-step=${state.step}>
      ${state.result && [scores(state.result), plots(state.result)]} ${account()} ${credit()}
    </div>
  </main>
`;

function draw() {
  const focused = document.activeElement;
  const around = focused?.closest("[tabindex='-1']");
  render(page(), document.body);
  // A button may remove itself, and the keyboard's place would go with it.
  if (focused?.isConnected === false)
    /** @type {HTMLElement | null} */ (
      around?.isConnected ? around : document.querySelector("main")
    )?.focus({ preventScroll: true });
}

document.addEventListener("paste", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.type === "text") return;
  event.preventDefault();
  take(event.clipboardData, event.target instanceof HTMLTextAreaElement);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  take(event.dataTransfer, Boolean(event.dataTransfer?.files.length));
});

document.body.replaceChildren();
changes.addEventListener("change", draw);
openExample();
