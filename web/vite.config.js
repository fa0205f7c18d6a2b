export default { base: "./", build: { outDir: "../build/page", emptyOutDir: true } };
