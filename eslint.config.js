import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "public/", "dist/", "static/wasm/", "tests/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["static/**/*.js", "generator/**/*.js", "calc-wasm/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    files: ["static/js/*.js"],
    ignores: ["static/js/_shared.js"],
    languageOptions: { globals: { all: "readonly", announce: "readonly", remember: "readonly", remembered: "readonly" } },
  },
  { files: ["static/search/*.js"], languageOptions: { sourceType: "module" } },
  // Tests hand functions to the browser, so they see both sets of globals.
  { files: ["**/*.mjs", "tests/**/*.js", "bench/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
