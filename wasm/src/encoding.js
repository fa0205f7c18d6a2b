// The WebAssembly module as ASCII text. A byte has one spelling wherever it stands, and the common
// ones take one character. So gzip packs it almost as well as the bytes, which base64 prevents.

// The digits are the characters from # to ~ but the backslash. The first 88 are the commonest
// bytes. Each of the other three starts a pair, which is one of 56 rarer bytes.
const [FIRST, BACKSLASH] = [35, 92];
const [SINGLES, PAIRS] = [88, 56];

/** @param {Uint8Array} bytes */
export function encoded(bytes) {
  const counts = new Int32Array(256);
  for (const byte of bytes) counts[byte]++;
  const byRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const digit = (/** @type {number} */ value) =>
    String.fromCharCode(FIRST + value + Number(FIRST + value >= BACKSLASH));
  const spellings = Array.from(counts.keys(), (byte) => {
    const rare = byRank.indexOf(byte) - SINGLES;
    if (rare < 0) return digit(SINGLES + rare);
    return digit(SINGLES + Math.floor(rare / PAIRS)) + digit(rare % PAIRS);
  });
  return { byRank, text: Array.from(bytes, (byte) => spellings[byte]).join("") };
}

/** @param {ReturnType<typeof encoded>} module */
export function decoded({ byRank, text }) {
  const bytes = new TextEncoder().encode(text);
  let size = 0;
  for (let i = 0, passed = 0; i < bytes.length; i++) {
    const digit = bytes[i] - FIRST - (bytes[i] > BACKSLASH ? 1 : 0);
    if (digit < SINGLES) bytes[size++] = byRank[passed + digit];
    passed = digit < SINGLES ? 0 : SINGLES + PAIRS * (digit - SINGLES);
  }
  return bytes.subarray(0, size);
}
