import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", "wasm/dist", ".venv"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals["shared-node-browser"] } } },
  {
    files: ["web/**", "tests/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
  },
  { files: ["tests/**", "bench/**", "wasm/embed.js"], languageOptions: { globals: globals.node } },
];
