// Builds the web pages into dist/web: one HTML file for each entry of services/web/pages, and their shared assets.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "vite";

const [SOURCE, OUT] = ["services/web", "dist/web"];
/** These pages check signatures, so the service writes its root key into them. */
const WITH_ROOT = ["verify", "journal"];
const FORBIDDEN = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

export async function buildWeb() {
  const names = readdirSync(`${SOURCE}/pages`).map((file) => file.replace(/\.tsx$/, ""));
  const online = names.filter((name) => name !== "verify");
  const [shared, alone] = await Promise.all([bundle(online, true), bundle(["verify"], false)]);

  for (const name of online) {
    const entry = shared.find((file) => file.isEntry && file.name === name);
    writePage(name, "script-src 'self'; style-src 'self'; connect-src 'self'", [
      '<meta name="fixbond-base" content="./" />',
      `<link rel="stylesheet" href="./${stylesIn(shared).fileName}" />`,
      `<script type="module" src="./${entry.fileName}"></script>`,
      ...entry.imports.map((file) => `<link rel="modulepreload" href="./${file}" />`),
    ]);
  }

  // The verify page is one file, so that it can be saved.
  const [script, styles] = [alone.find((file) => file.isEntry).code, stylesIn(alone).source];
  if (/<\/script|<!--/i.test(script)) throw new Error("The verify page's script cannot be put inline.");
  writePage("verify", `script-src ${hashOf(script)}; style-src ${hashOf(styles)}; connect-src 'none'`, [
    `<style>${styles}</style>`,
    `<script type="module">${script}</script>`,
  ]);
}

async function bundle(names, write) {
  const { output } = await build({
    base: "./",
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: "error",
    oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
    build: {
      write,
      outDir: OUT,
      emptyOutDir: write,
      cssCodeSplit: false,
      modulePreload: false,
      reportCompressedSize: false,
      rolldownOptions: { input: Object.fromEntries(names.map((name) => [name, `${SOURCE}/pages/${name}.tsx`])) },
    },
  });
  return output;
}

function writePage(name, allowed, tags) {
  const policy = `${FORBIDDEN}; img-src data:; ${allowed}`;
  const head = [...(WITH_ROOT.includes(name) ? ['<meta name="fixbond-root" content="" />'] : []), ...tags].join("\n");
  const template = readFileSync(`${SOURCE}/page.html`, "utf8");
  writeFileSync(
    `${OUT}/${name}.html`,
    template.replace(/%policy%|<!-- %head% -->/g, (slot) => (slot === "%policy%" ? policy : head)),
  );
}

function stylesIn(output) {
  return output.find(({ fileName }) => fileName.endsWith(".css"));
}

function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
