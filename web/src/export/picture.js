// A plot as a file, as wide as a journal's column.
import { render } from "lit-html";
import { crc32 } from "../crc32.js";

const WIDTH_IN_MM = 89;
const DOTS_PER_MM = 600 / 25.4;
const END_OF_PNG_HEADER = 33; // the signature, and the chunk IHDR

/**
 * In black on white, whatever the page's colours are.
 * @param {unknown} plot the template of an svg element
 */
function printed(plot) {
  const holder = document.createElement("div");
  render(plot, holder);
  const svg = /** @type {SVGSVGElement} */ (holder.querySelector("svg"));
  const { width, height } = svg.viewBox.baseVal;
  const size = [WIDTH_IN_MM, (WIDTH_IN_MM * height) / width];
  svg.setAttribute("width", `${size[0]}mm`);
  svg.setAttribute("height", `${size[1].toFixed(2)}mm`);
  svg.setAttribute("color", "black");
  svg.setAttribute("font-family", "Helvetica, Arial, sans-serif");
  svg.querySelector("rect")?.setAttribute("fill", "white");
  // The comments are the template's own marks.
  return { size, markup: new XMLSerializer().serializeToString(svg).replace(/<!--.*?-->/g, "") };
}

/** @param {unknown} plot */
export const svgOf = (plot) => new Blob([printed(plot).markup], { type: "image/svg+xml" });

/** The PNG chunk that states the resolution, which a canvas does not write. */
function resolutionChunk() {
  const bytes = new Uint8Array(21);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, 9); // the length of its data
  bytes.set(new TextEncoder().encode("pHYs"), 4);
  for (const at of [8, 12]) view.setUint32(at, Math.round(1000 * DOTS_PER_MM));
  view.setUint8(16, 1); // per metre
  view.setUint32(17, crc32(bytes.subarray(4, 17)));
  return bytes;
}

/** @param {unknown} plot */
export async function pngOf(plot) {
  const { size, markup } = printed(plot);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const [width, height] = size.map((mm) => Math.round(mm * DOTS_PER_MM));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  const png = await canvas.convertToBlob();
  const parts = [png.slice(0, END_OF_PNG_HEADER), resolutionChunk(), png.slice(END_OF_PNG_HEADER)];
  return new Blob(parts, { type: png.type });
}
