export default {
  base: "./",
  // The workers are inside, so that only the first workbook needs the network again.
  build: { outDir: "../build/page", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
};
