import js from "@eslint/js";
import globals from "globals";

// Paths start from the repository's root, where bin/lint runs.
export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["src/test/js/**"], languageOptions: { globals: globals.node } },
];
