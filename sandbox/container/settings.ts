import { HostError } from "../host-error.js";

export interface ContainerSettings {
  /** The path of the engine's socket. */
  readonly socket: string;
  /** The engine's name for it. Without one, the engine's default. */
  readonly runtime: string | undefined;
}

export function readContainerSettings(env: NodeJS.ProcessEnv = process.env): ContainerSettings {
  const name = ["FIXBOND_DOCKER_HOST", "DOCKER_HOST"].find((variable) => env[variable]?.trim());
  const address = (name && env[name]?.trim()) ?? "unix:///var/run/docker.sock";
  if (!address.startsWith("unix:///")) {
    // The value stays out of the message, since an address can hold a password.
    throw new HostError(
      "SETTING_INVALID",
      `${name} does not name a Unix socket. The engine must run on this host, whose folders it mounts.`,
      "Set FIXBOND_DOCKER_HOST to an address such as unix:///var/run/docker.sock.",
    );
  }
  return { socket: address.slice("unix://".length), runtime: env.FIXBOND_CONTAINER_RUNTIME?.trim() || undefined };
}
