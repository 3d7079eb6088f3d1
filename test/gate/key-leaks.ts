import { posix } from "node:path";
import ts from "typescript";

/** Each module's text, by its path from the package's root. */
export type Sources = ReadonlyMap<string, string>;

const KEYS = "services/signing/keys";
export const EXECUTOR = "services/gate/executor/executor.ts";
export const SERVICE_KEYS = `${KEYS}/open-service-keys.ts`;
export const DOOR = "services/gate/door/door.ts";

/** Who alone may import a module. */
const IMPORTERS: Record<string, readonly string[]> = { [SERVICE_KEYS]: [EXECUTOR], [EXECUTOR]: [DOOR] };

/** What finds the service's key files or turns one into a signer. It takes `KeyStore` or a name from key-file.ts. */
const OPENERS: Record<string, readonly string[]> = {
  [`${KEYS}/key-file.ts`]: ["signerOf", "providerSchema"],
  [`${KEYS}/key-store.ts`]: ["pathOf", "walletPath"],
};

/** The store refuses to give out a gated key's signer, and add-host-key.ts opens only the key that it is adding. */
const MAY_OPEN = [SERVICE_KEYS, `${KEYS}/key-file.ts`, `${KEYS}/key-store.ts`, `${KEYS}/add-host-key.ts`];

interface Module {
  /** Types do not count: they are gone when the code runs. `whole` means that not every name in use is in sight. */
  readonly imports: readonly { readonly target: string; readonly whole: boolean }[];
  readonly words: ReadonlySet<string>;
  readonly exported: ReadonlySet<string>;
}

/** Each way by which a module other than the executor could get the receipt key, the settlement key or the wallet. */
export function keyLeaks(sources: Sources): string[] {
  const leaks: string[] = [];
  for (const [path, text] of sources) {
    const { imports, words, exported } = parse(path, text);
    for (const { target, whole } of imports) {
      if (target === "?") leaks.push(`${path} imports a module that is chosen at run time`);
      const only = IMPORTERS[target];
      if (only && !only.includes(path)) leaks.push(`${path} imports ${target}`);
      const openers = OPENERS[target] ?? [];
      if (whole && (only || openers.length > 0)) leaks.push(`${path} passes on ${target}`);
      const used = MAY_OPEN.includes(path) ? [] : openers.filter((name) => words.has(name));
      leaks.push(...used.map((name) => `${path} uses ${name}`));
    }
    const handedOn = ["openServiceKeys", "Executor", "KeyStore", "signerOf", "providerSchema"];
    leaks.push(...handedOn.filter((name) => exported.has(name)).map((name) => `${path} passes on ${name}`));
    if (!MAY_OPEN.includes(path) && text.includes("gas-wallet.key")) leaks.push(`${path} names the wallet's file`);
  }
  return leaks;
}

/** The modules from which imports lead to `target`, however long the way, without passing through `barred`. */
export function reaching(sources: Sources, target: string, barred?: string): string[] {
  const graph = [...sources].map(([path, text]) => ({ path, ...parse(path, text) }));
  const found = new Set([target]);
  for (const reached of found) {
    if (reached === barred) continue;
    for (const { path, imports } of graph) if (imports.some((one) => one.target === reached)) found.add(path);
  }
  return [...found].slice(1);
}

const parsed = new Map<string, Module>();

function parse(path: string, text: string): Module {
  const known = parsed.get(path + text);
  if (known) return known;
  const [imports, words, exported] = [[] as Module["imports"][number][], new Set<string>(), new Set<string>()];
  const add = (specifier: ts.Node | undefined, whole: boolean): void => {
    if (!specifier || !ts.isStringLiteralLike(specifier)) return void imports.push({ target: "?", whole });
    imports.push({ target: posix.join(posix.dirname(path), specifier.text).replace(/\.js$/, ".ts"), whole });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) words.add(node.text);
    if (ts.isImportDeclaration(node) && node.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword) {
      const bindings = node.importClause?.namedBindings;
      add(node.moduleSpecifier, bindings !== undefined && ts.isNamespaceImport(bindings));
    }
    if (ts.isExportDeclaration(node) && node.moduleSpecifier && !node.isTypeOnly) add(node.moduleSpecifier, true);
    if (ts.isExportSpecifier(node)) exported.add((node.propertyName ?? node.name).text);
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) add(node.arguments[0], true);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
  parsed.set(path + text, { imports, words, exported });
  return { imports, words, exported };
}
