import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".tools"] },
  js.configs.recommended,
  {
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]",
          message: "Declare each variable in its own statement.",
        },
      ],
    },
  },
  { languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
