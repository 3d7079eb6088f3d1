import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

// Top to bottom. A folder may import from the rows below its own, never from those above.
const LAYERS = [
  ["services/cli"],
  ["services/api", "services/mcp", "services/web"],
  ["services/jobs", "services/grading"],
  ["services/gate"],
  ["services/escrow", "services/journal"],
  ["services/signing", "services/store"],
  ["services/verdict"],
  ["sandbox"],
  ["services/client"],
  ["services/wire"],
  ["verifier-js"],
];

const importsPointDown = LAYERS.flatMap((folders, row) => {
  const above = LAYERS.slice(0, row).flat();
  // Only from inside services/ can a path leave that part out.
  const patterns = above.map((folder) => ({
    regex: `^(\\.\\./)+${folders[0].startsWith("services/") ? folder.replace("services/", "(services/)?") : folder}/`,
    message: `${folder} is a higher layer: imports point down.`,
  }));
  if (folders.includes("verifier-js")) {
    patterns.push({
      regex: "^(?!\\.|@noble/|canonicalize$)",
      message: "The verifier runs in a browser and needs only @noble/* and canonicalize.",
    });
  }
  return patterns.length === 0
    ? []
    : [{ files: folders.map((folder) => `${folder}/**`), rules: { "no-restricted-imports": ["error", { patterns }] } }];
});

export default defineConfig(
  { ignores: ["dist", ".venv", ".tools", ".demo"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ["services/**/*.{ts,tsx}", "sandbox/**/*.ts", "verifier-js/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    files: ["services/web/**/*.{ts,tsx}"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
          message: "Build elements, so that a user's text stays text.",
        },
      ],
    },
  },
  { files: ["test/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  { files: ["**/*.mjs"], languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  importsPointDown,
);
