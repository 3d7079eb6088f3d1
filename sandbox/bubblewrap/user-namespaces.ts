import { readFileSync } from "node:fs";
import { HostError } from "../host-error.js";
import { runTool } from "../run-tool.js";
import type { Bubblewrap } from "./find-bubblewrap.js";

/**
 * The host user that root's programs run as; undefined for anyone else. Even without capabilities, user 0 owns
 * /dev/null and much of /proc, and is exempt from RLIMIT_NPROC. Distributions give this id to no account.
 */
export function unprivilegedId(): number | undefined {
  return process.geteuid?.() === 0 ? 65533 : undefined;
}

/** The options that let the supervisor mount: over its own namespaces only, unless the user is root already. */
export function supervisorPrivileges(): string[] {
  return unprivilegedId() === undefined ? ["--unshare-user", "--uid", "0", "--gid", "0", "--cap-add", "ALL"] : [];
}

/** Tries one sandbox inside another, as a run would, so that a host without isolation is told why at once. */
export async function requireUserNamespaces({ path }: Bubblewrap): Promise<void> {
  const root = ["--ro-bind", "/", "/", "--bind", "/proc", "/proc"];
  const inner = ["--unshare-user", "--unshare-net", "--unshare-pid", ...root, "--proc", "/proc", "/bin/sh", "-c", ":"];
  const id = unprivilegedId();
  const args = id === undefined ? [...supervisorPrivileges(), ...root, path, ...inner] : inner;
  const { status, stderr } = await runTool(path, args, { env: {}, id }).catch((error: Error) => ({
    status: null,
    stderr: `cannot become user ${id}: ${error.message}`,
  }));
  if (status === 0) return;
  const message = `bubblewrap cannot make a sandbox on this host: ${stderr.trim()}`;
  throw new HostError("USER_NAMESPACES_UNAVAILABLE", message, namespaceHint(path, readSetting));
}

export function namespaceHint(bwrap: string, setting: (name: string) => string | undefined): string {
  if (setting("user.max_user_namespaces") === "0") return "Run `sudo sysctl user.max_user_namespaces=15000`.";
  if (setting("kernel.unprivileged_userns_clone") === "0")
    return "Run `sudo sysctl kernel.unprivileged_userns_clone=1`.";
  if (setting("kernel.apparmor_restrict_unprivileged_userns") === "1") {
    return (
      `AppArmor restricts user namespaces. Save \`abi <abi/4.0>, profile bwrap ${bwrap} flags=(unconfined) { userns, }\` ` +
      "as /etc/apparmor.d/bwrap, disable bwrap-userns-restrict if it is there, and run `sudo systemctl reload apparmor`. " +
      "Or lift the restriction: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
    );
  }
  return "The kernel must allow user namespaces, and bwrap must not be setuid. For a container, see docs/workers.md.";
}

function readSetting(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replace(".", "/")}`, "utf8").trim();
  } catch {
    return undefined;
  }
}
