// Draws a cloud as SVG. It needs no style sheet, so a saved plot looks as it does on the page.
import { html, nothing, svg } from "lit-html";
import { shortened } from "../words.js";

/** @import { Cloud, Mark } from "./cloud.js" */

export const COLOURS = [
  "#2f74d0",
  "#e8801a",
  "#2a9d6a",
  "#d6455d",
  "#8e63ce",
  "#9c6b4e",
  "#e06fbe",
  "#80868f",
  "#a8a21c",
  "#1fb0c7",
];

const WIDTH = 400;
const [FONT, LETTER, LINE] = [12, 7, 17]; // LETTER is the width of most
const [PADDING, INSET] = [12, 7];

/** XML cannot hold control codes. @type {(text: string, most: number) => string} */
const printable = (text, most) => shortened(text.replace(/[\p{Cc}\ufffe\uffff]/gu, " "), most);

/**
 * @param {string} title
 * @param {string[]} labels
 */
function legendOf(title, labels) {
  let [x, y] = [PADDING, LINE];
  const entries = (labels.length ? [`${title}:`, ...labels] : []).map((label, i) => {
    const text = printable(label, 48);
    const width = (text.length + (i ? 4 : 1)) * LETTER;
    if (x + width > WIDTH) [x, y] = [PADDING, y + LINE];
    const dot = i ? svg`<circle cx=${x + 4} cy=${y - 4} r="4" fill=${COLOURS[i - 1]} />` : "";
    const entry = svg`${dot}<text x=${x + (i ? 12 : 0)} y=${y}>${text}</text>`;
    x += width;
    return entry;
  });
  return { entries, height: labels.length ? y : 0 };
}

/**
 * Every so many ticks have a label, so that no two labels are closer than `room`.
 * @type {(axis: Cloud["x"], placeOf: (share: number) => number, room: number) => number}
 */
function strideOf({ scale, ticks }, placeOf, room) {
  const places = ticks.map(({ value }) => placeOf(scale(value)));
  const isCrowded = (/** @type {number} */ stride) =>
    places.some((place, i) => i % stride === 0 && Math.abs(places[i + stride] - place) < room);
  let stride = 1;
  while (isCrowded(stride)) stride++;
  return stride;
}

/**
 * @param {Cloud} cloud
 * @param {object} words
 * @param {[string, string]} words.titles of the axes
 * @param {string} words.group
 * @param {string[]} words.labels of the groups, if they are told by colour
 * @param {Int32Array} [codes] the group of each row
 */
export function drawingOf(cloud, { titles, group, labels }, codes) {
  const legend = legendOf(group, labels);
  const longest = (/** @type {Cloud["x"]} */ { ticks }) =>
    LETTER * Math.max(3, ...ticks.map(({ label }) => label.length));
  const [left, right] = [
    2 * LINE + longest(cloud.y),
    WIDTH - Math.max(PADDING, longest(cloud.x) / 2),
  ];
  const top = legend.height + PADDING;
  const bottom = top + WIDTH - 4 * LINE;
  const height = bottom + 2 * LINE + PADDING;
  const tenths = (/** @type {number} */ x) => Math.round(10 * x) / 10;
  const across = (/** @type {number} */ u) => tenths(left + INSET + u * (right - left - 2 * INSET));
  const up = (/** @type {number} */ v) => tenths(bottom - INSET - v * (bottom - top - 2 * INSET));

  const every = strideOf(cloud.x, across, longest(cloud.x) + LETTER);
  const everyUp = strideOf(cloud.y, up, LINE);
  const xTicks = cloud.x.ticks.map(({ value, label }, i) => {
    const x = across(cloud.x.scale(value));
    return svg`<path d="M${x} ${top}V${bottom}" stroke="currentColor" opacity="0.1" />
      <text class="tick" x=${x} y=${bottom + LINE} text-anchor="middle">${i % every ? "" : label}</text>`;
  });
  const yTicks = cloud.y.ticks.map(({ value, label }, i) => {
    const y = up(cloud.y.scale(value));
    return svg`<path d="M${left} ${y}H${right}" stroke="currentColor" opacity="0.1" />
      <text class="tick" x=${left - 6} y=${y + 4} text-anchor="end">${i % everyUp ? "" : label}</text>`;
  });
  const [start, end] = cloud.isResidual ? Array(2).fill(cloud.y.scale(0)) : [0, 1];

  const most = Math.log(Math.max(2, ...cloud.marks.map(({ count }) => count)));
  const dots = cloud.marks.map(({ x, y, row, count, isCut }) => {
    const colour = COLOURS[labels.length && codes ? codes[row] : 0];
    const opacity = cloud.isDensity ? 0.35 + (0.65 * Math.log(count)) / most : 0.72;
    return svg`<circle class="mark" cx=${across(x)} cy=${up(y)} r=${cloud.isDensity ? 2.4 : 3}
      fill=${isCut ? "none" : colour} stroke=${isCut ? colour : nothing} fill-opacity=${opacity.toFixed(2)} />`;
  });
  const body = svg`
    <rect width=${WIDTH} height=${height} fill="none" />
    ${legend.entries} ${xTicks} ${yTicks}
    <path d="M${left} ${top}V${bottom}H${right}" fill="none" stroke="currentColor" opacity="0.5" />
    <g>${dots}</g>
    <path d="M${across(0)} ${up(start)}L${across(1)} ${up(end)}" stroke="currentColor" stroke-dasharray="5 4" />
    <g text-anchor="middle" font-weight="600">
      <text x=${(left + right) / 2} y=${bottom + 2 * LINE + 4}>${printable(titles[0], 44)}</text>
      <text transform="translate(${LINE} ${(top + bottom) / 2}) rotate(-90)">${printable(titles[1], 44)}</text>
    </g>`;
  const viewBox = `0 0 ${WIDTH} ${height}`;
  const name = `${printable(titles[1], 80)} against ${printable(titles[0], 80)}`;
  return {
    viewBox,
    placeOf: (/** @type {Mark} */ { x, y }) => [across(x), up(y)],
    picture: html`<svg
      viewBox=${viewBox}
      role="img"
      aria-label=${name}
      font-size=${FONT}
      fill="currentColor"
    >
      ${body}
    </svg>`,
  };
}
