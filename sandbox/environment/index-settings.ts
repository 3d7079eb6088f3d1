import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The uv variables that say where packages come from. The others could change what is installed, or where. */
const KEPT =
  /^UV_(INDEX(_.*)?|DEFAULT_INDEX|EXTRA_INDEX_URL|FIND_LINKS|INSECURE_HOST|KEYRING_PROVIDER|NATIVE_TLS|SYSTEM_CERTS|HTTP_.*|OFFLINE|CACHE_DIR|NO_CACHE|CONFIG_FILE|NO_CONFIG|EXCLUDE_NEWER)$/;

/** The environment for uv: the user's own index and certificate settings for uv, and failing those, for pip. */
export function indexSettings(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) =>
    name.startsWith("UV_") ? KEPT.test(name) : !/^(PYTHON|VIRTUAL_ENV$|CONDA_PREFIX$)/.test(name),
  );
  const pip = pipSettings(env);
  const fromPip = {
    ...(uvHasIndex(env) ? {} : { UV_INDEX_URL: pip("index-url"), UV_EXTRA_INDEX_URL: pip("extra-index-url") }),
    UV_INSECURE_HOST: pip("trusted-host"),
    // pip passes over a folder that is missing, where uv would stop.
    UV_FIND_LINKS: pip("find-links")
      ?.split(" ")
      .filter((place) => place.includes("://") || existsSync(place))
      .join(","),
    SSL_CERT_FILE: pip("cert") ?? env.REQUESTS_CA_BUNDLE,
    SSL_CLIENT_CERT: pip("client-cert"),
    HTTPS_PROXY: env.https_proxy ? undefined : pip("proxy"),
  };
  return Object.fromEntries([...Object.entries(fromPip).filter(([, value]) => value), ...kept]);
}

/** A variable made from pip's settings would outrank these. */
function uvHasIndex(env: NodeJS.ProcessEnv): boolean {
  const usual = env.UV_NO_CONFIG ? [] : ["/etc/uv/uv.toml", join(configFolder(env), "uv/uv.toml")];
  const files = env.UV_CONFIG_FILE ? [env.UV_CONFIG_FILE] : usual;
  return (
    Boolean(env.UV_DEFAULT_INDEX) || files.some((path) => /^\s*(\[\[index]]|index(-url)?\s*=)/m.test(textOf(path)))
  );
}

function configFolder(env: NodeJS.ProcessEnv): string {
  return env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config");
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function pipSettings(env: NodeJS.ProcessEnv): (name: string) => string | undefined {
  const files = [
    "/etc/xdg/pip/pip.conf",
    "/etc/pip.conf",
    join(env.HOME || homedir(), ".pip/pip.conf"),
    join(configFolder(env), "pip/pip.conf"),
    ...(env.PIP_CONFIG_FILE ? [env.PIP_CONFIG_FILE] : []),
  ];
  const saved = new Map(env.PIP_CONFIG_FILE === "/dev/null" ? [] : files.flatMap(readPipFile));
  return (name) => {
    const variable = env[`PIP_${name.toUpperCase().replaceAll("-", "_")}`];
    return (variable ?? saved.get(`install.${name}`) ?? saved.get(`global.${name}`))?.trim().replace(/\s+/g, " ");
  };
}

function readPipFile(path: string): [string, string][] {
  let section = "";
  // An indented line continues the value above it.
  const lines = textOf(path)
    .replace(/^\s*[#;].*$/gm, "")
    .replace(/\r?\n[ \t]+/g, " ");
  return lines.split(/\r?\n/).flatMap((line): [string, string][] => {
    section = /^\[(.+)\]/.exec(line)?.[1] ?? section;
    const [, name, value] = /^([\w-]+)\s*[=:](.*)$/.exec(line) ?? [];
    return name && value ? [[`${section}.${name.replaceAll("_", "-")}`, value]] : [];
  });
}
