// What a file is, by its first bytes.

/** @type {[RegExp, string][]} read as Latin-1 */
const NO_TABLE = [
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|avi))/s, "a picture"],
  [/^%PDF-/, "a PDF"],
  [/^\xd0\xcf.\xe0/, "an old or protected Office file; save it as xlsx, without a password"],
  [/^(\p{Cc}\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/u, "compressed; unpack it first"],
  [/^PAR1(?!\s)\p{Cc}/u, "Parquet; the n4m-stats command reads that"],
];
const MOST_CONTROL_CODES = 0.05; // of the bytes; random ones have 0.1

/**
 * @param {Uint8Array} bytes
 * @returns {string} "zip", or the encoding to try
 * @throws {Error} for a file that cannot hold a table
 */
export function formatOf(bytes) {
  const first = bytes.subarray(0, 4096);
  const start = String.fromCharCode(...first);
  if (/^PK\p{Cc}{2}/u.test(start)) return "zip";
  // A browser heeds a byte order mark unasked, but the command must be told.
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  for (const [signature, what] of NO_TABLE)
    if (signature.test(start)) throw new Error(`It is ${what}.`);
  const codes = first.filter((byte) => byte > 0 && byte < 32 && (byte < 9 || byte > 13));
  if (codes.length > Math.max(2, MOST_CONTROL_CODES * first.length))
    throw new Error("It is damaged, or neither text nor a workbook.");
  return "utf-8";
}
