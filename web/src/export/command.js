// The n4m-stats command that gives the page's table.
import { optionsOf } from "./options.js";

/** One word for a POSIX shell, whatever it holds. @param {string} text */
function shellWord(text) {
  if (/^[\p{L}\d_.,/:+-][\p{L}\d_.,/:+=-]*$/u.test(text)) return text;
  // A terminal would act on a pasted control code, even within quotes.
  const escaped = (/** @type {string} */ code) =>
    `'$'\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}''`;
  return `'${text.replaceAll("'", "'\\''").replace(/\p{Cc}/gu, escaped)}'`;
}

/** @type {(name: string, value: string[] | string | number | true) => string[]} */
function option(name, value) {
  const flag = name.length > 1 ? `--${name}` : `-${name}`;
  if (value === true) return [flag];
  const values = [value].flat().map(String).filter(Boolean);
  return values.map((x) => `${flag}${x.startsWith("-") ? "=" : " "}${shellWord(x)}`);
}

/**
 * That for all rows and, with groups, that for each group.
 * @param {Pick<import("../session.js").Result, "source" | "outline" | "choices">} shown
 */
export function commandsOf({ source, outline, choices }) {
  const column = (/** @type {string} */ name) =>
    outline.hasHeader ? name : name.replace("Column ", "");
  const words = [
    "n4m-stats",
    shellWord(source.name.replace(/^-/, "./-")),
    ...option("true", column(choices.truth)),
    ...option("pred", choices.models.map(column)),
    ...option("metrics", String(choices.scored.map(({ asked }) => asked))),
    ...optionsOf(choices, column, outline).flatMap(([name, value]) => option(name, value)),
  ];
  const byGroup = option("by", column(choices.group)).map((by) => [...words, by]);
  return [words, ...byGroup].map((each) => each.join(" "));
}
