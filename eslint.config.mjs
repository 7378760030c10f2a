import { createRequire } from "node:module";

// ESLint's presets are a separate package, but each built-in rule says whether it is recommended.
const { builtinRules } = createRequire(process.argv[1])("../lib/unsupported-api.js");
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs?.recommended).map(([name]) => [name, "error"]);
const browser = ["document", "getComputedStyle", "devicePixelRatio", "matchMedia", "setInterval", "clearInterval", "Option", "window"];

export default [
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
    rules: { ...Object.fromEntries(recommended), eqeqeq: "error", "prefer-const": "error" },
  },
];
