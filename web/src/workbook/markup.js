// What the XML of a workbook says beside the values. The rules are those of the command's
// workbook.py. Rows and columns count from 0.

const FORMULA =
  /<c [^>]*?\br="([A-Z]+)(\d+)"([^>]*)>\s*<f\b([^>]*?)(?:\/>|>([^<]*)<\/f>)\s*(?:<v>([^<]*))?/g;
const ERROR = /<c (?=[^>]*\bt="e")[^>]*?\br="([A-Z]+)(\d+)"[^>/]*>(?:[^<]|<\/?f\b)*<v>([^<]*)/g;
const SUMS_UP = new RegExp(
  String.raw`^(?:(?:_xlfn\.)?(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|(?:STDEV|VAR)[.\w]*|SUBTOTAL)` +
    String.raw`\((?:\d+,)?\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)|SUBTOTAL\(\d+,\w*\[[^@]*\]\))$`,
);
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Without the prefixes of its tags. @param {Uint8Array} [bytes] */
export const xmlOf = (bytes) => new TextDecoder().decode(bytes).replace(/(<\/?)\w+:/g, "$1");

/** @type {(xml: string, name: string) => string[]} */
const tagsOf = (xml, name) => xml.match(new RegExp(`<${name}\\s(?:"[^"]*"|[^">])*>`, "g")) ?? [];

/** @type {(tag: string, name: string) => string} */
const attributeOf = (tag, name) => new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1] ?? "";

/** @param {string} letters */
const columnOf = (letters) => [...letters].reduce((n, x) => 26 * n + x.charCodeAt(0) - 64, 0) - 1;

/**
 * The sheets in their order, each with the path of its part.
 * @param {Record<string, Uint8Array>} parts
 */
export function contentsOf(parts) {
  const book = xmlOf(parts["xl/workbook.xml"]);
  const links = tagsOf(xmlOf(parts["xl/_rels/workbook.xml.rels"]), "Relationship");
  const targets = new Map(links.map((x) => [attributeOf(x, "Id"), attributeOf(x, "Target")]));
  const sheets = tagsOf(book, "sheet").map((tag) => {
    const target = targets.get(attributeOf(tag, "id")) ?? "";
    const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
    return { path, isHidden: /hidden/i.test(attributeOf(tag, "state")) };
  });
  // Libraries that write formulas store 0 for them, and ask for a calculation.
  return { sheets, isUncalculated: /fullCalcOnLoad="(1|true)"/.test(book) };
}

/** The number of cells from A1 to the last that holds something. @param {string} xml */
export function spanOf(xml) {
  let [height, width] = [0, 0];
  for (const [, letters, row] of xml.matchAll(/<c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>(?!<\/c>)/g))
    [height, width] = [Math.max(height, Number(row)), Math.max(width, columnOf(letters) + 1)];
  return height * width;
}

/** @param {string} xml */
export const hiddenRowsOf = (xml) =>
  (xml.match(/<row\b[^>]* hidden="(?:1|true)"[^>]*/g) ?? []).map(
    (tag) => Number(attributeOf(tag, "r")) - 1,
  );

/** @param {string} xml */
export const mergedCellsOf = (xml) =>
  Array.from(xml.matchAll(/<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g), ([, letters, a, b]) => ({
    column: columnOf(letters),
    top: Number(a) - 1,
    bottom: Number(b) - 1,
  }));

/** The library gives them as empty cells. @param {string} xml */
export const errorsOf = (xml) =>
  Array.from(xml.matchAll(ERROR), ([, letters, row, text]) => ({
    row: Number(row) - 1,
    column: columnOf(letters),
    text,
  }));

/**
 * Each formula: whether it `sumsUp` its own column, and whether the file `lacksValue` for it.
 * @param {string} xml
 * @param {boolean} isUncalculated
 */
export function* formulasOf(xml, isUncalculated) {
  /** @type {Map<string, boolean>} only the first cell of a shared formula has its text */
  const shared = new Map();
  for (const [, letters, row, cell, kind, formula = "", value] of xml.matchAll(FORMULA)) {
    const match = SUMS_UP.exec(formula);
    const group = attributeOf(kind, "si");
    const sumsUp = shared.get(group) ?? (match !== null && (match[1] ?? letters) === letters);
    if (group) shared.set(group, sumsUp);
    yield {
      row: Number(row) - 1,
      column: columnOf(letters),
      text: `=${formula.replace(/&(\w+);/g, (entity, name) => ENTITIES[name] ?? entity)}`,
      sumsUp,
      lacksValue: value ? value === "0" && isUncalculated : !cell.includes('"str"'),
    };
  }
}
