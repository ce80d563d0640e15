import { createRequire } from "node:module";

// The linter and its settings are installed in scripts/, to keep the root free of a JavaScript package.
const require = createRequire(new URL("scripts/", import.meta.url));

export default [
  { ignores: ["target", ".cache", "simulator/downloads", "survey/page/vendor"] },
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: require("globals").browser } },
];
