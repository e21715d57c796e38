import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const asHtml = "A scene's text must stay text.";

export default defineConfig(
  js.configs.recommended,
  {
    files: ["page/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { globals: globals.browser, parserOptions: { projectService: true } },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: asHtml,
        })),
      ],
    },
  },
  {
    files: ["tests/**"],
    languageOptions: {
      globals: { ...globals.node, ...globals.browser, GPUAdapter: false, GPUCanvasContext: false },
    },
  },
);
