import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { HostError } from "../../sandbox/host-error.js";

/** The data folder, made on first use. It holds secrets, so only its owner may enter it. */
export function openHome(env: NodeJS.ProcessEnv = process.env): string {
  const xdg = env.XDG_DATA_HOME && isAbsolute(env.XDG_DATA_HOME) ? env.XDG_DATA_HOME : join(homedir(), ".local/share");
  const home = resolve(env.FIXBOND_HOME || join(xdg, "fixbond"));
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const hint = "Set FIXBOND_HOME to a folder that you can write to.";
    throw new HostError("HOME_UNUSABLE", `Cannot create the data folder ${home}.`, hint, { cause });
  }
  return home;
}
