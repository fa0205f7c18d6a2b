// The XML parts of an xlsx file.
import { unzipSync } from "fflate";
import { crc32 } from "../crc32.js";

const MOST_UNPACKED_MB = 250;
const ENTRY = 0x02014b50; // starts each record of a zip's directory
const CHECKSUM_AT = 16;

/** A reason that is not damage. */
export class Refusal extends Error {}

/** fflate does not tell them, nor check them. @param {Uint8Array} zip */
function checksumsIn(zip) {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const found = new Set();
  for (let at = 0; at + CHECKSUM_AT + 4 <= zip.length; at++)
    if (view.getUint32(at, true) === ENTRY) found.add(view.getUint32(at + CHECKSUM_AT, true));
  return found;
}

/** @param {Uint8Array} zip */
export function partsOf(zip) {
  let size = 0;
  const parts = unzipSync(zip, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      if ((size += originalSize) <= MOST_UNPACKED_MB * 1e6) return true;
      throw new Refusal(
        `The limit for an unpacked workbook is ${MOST_UNPACKED_MB} MB; save the sheet as CSV.`,
      );
    },
  });
  if (!parts["xl/workbook.xml"])
    throw new Refusal(
      "It is a zip archive, but no xlsx workbook. Unpack it or, if it is ods or xlsb, save it as xlsx.",
    );
  const checksums = checksumsIn(zip);
  for (const [name, bytes] of Object.entries(parts))
    if (!checksums.has(crc32(bytes))) throw new Error(`${name} fails its checksum`);
  return parts;
}
