// The package has its code as one small file. Its comments reach users through the types.
export default {
  build: {
    target: "es2022",
    outDir: "../build/npm/src",
    emptyOutDir: true,
    lib: { entry: "src/index.js", formats: ["es"], fileName: "index" },
    rolldownOptions: { output: { minify: true, keepNames: true } },
  },
};
