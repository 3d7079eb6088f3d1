import type Docker from "dockerode";
import { isAtLeast } from "../../bubblewrap/find-bubblewrap.js";
import { ARCHITECTURES, type Architecture } from "../../bubblewrap/system-calls.js";
import { HostError } from "../../host-error.js";
import type { ContainerSettings } from "../settings.js";

/** How long the engine may take over one step. A busy host is slow, and a hung engine must not hang its caller. */
export const PATIENCE_MS = 120_000;
const GREETING_MS = 20_000;

export interface Engine {
  readonly docker: Docker;
  readonly version: string;
  readonly runtime: string;
  readonly cgroupVersion: 1 | 2;
  readonly architecture: Architecture;
}

/** What fixbond reads of the engine's `/info`. */
export interface EngineInfo {
  readonly ServerVersion?: string;
  readonly MemoryLimit?: boolean;
  readonly PidsLimit?: boolean;
  readonly CgroupVersion?: string;
  readonly DefaultRuntime?: string;
  readonly Runtimes?: Readonly<Record<string, unknown>>;
}

/** Throws a HostError unless the engine answers, has the runtime and enforces the limits. */
export async function connectEngine(settings: ContainerSettings): Promise<Engine> {
  if (process.platform !== "linux" || !(process.arch in ARCHITECTURES)) {
    const message = `The container sandbox needs Linux on x86-64 or AArch64, not ${process.platform} on ${process.arch}.`;
    throw new HostError("PLATFORM_UNSUPPORTED", message, "Run fixbond in a Linux virtual machine.");
  }
  const { default: Dockerode } = await import("dockerode");
  // dockerode fills in what is left out from DOCKER_HOST, and a host that it finds there would win over the socket.
  const client = (timeout: number): Docker =>
    new Dockerode({ socketPath: settings.socket, host: "", protocol: "http", timeout });
  const info = (await client(GREETING_MS)
    .info()
    .catch((error: Error) => Promise.reject(unreachable(settings.socket, error)))) as EngineInfo;
  return { docker: client(PATIENCE_MS), architecture: process.arch as Architecture, ...suitability(info, settings) };
}

export function suitability(info: EngineInfo, settings: ContainerSettings): Omit<Engine, "docker" | "architecture"> {
  const version = info.ServerVersion ?? "";
  if (!isAtLeast(version, "20.10")) {
    const message = `What answers at ${settings.socket} is not Docker 20.10 or newer${version && `, but ${version}`}.`;
    throw new HostError("ENGINE_UNSUITABLE", message, "Install a newer Docker engine.");
  }
  // Such an engine accepts the limits, and drops them with no more than a warning.
  if (!info.MemoryLimit || !info.PidsLimit) {
    const message = `The Docker engine cannot limit a container's ${info.MemoryLimit ? "processes" : "memory"}.`;
    throw new HostError(
      "LIMITS_UNAVAILABLE",
      message,
      "Give it the memory and pids cgroups; `docker info` says what it lacks.",
    );
  }
  const runtime = settings.runtime ?? info.DefaultRuntime ?? "runc";
  const known = Object.keys(info.Runtimes ?? {});
  if (!known.includes(runtime)) {
    const message = `The Docker engine has no runtime named ${JSON.stringify(runtime)}. It has ${known.join(", ")}.`;
    throw new HostError(
      "RUNTIME_MISSING",
      message,
      "Add it to the engine's daemon.json, or change FIXBOND_CONTAINER_RUNTIME.",
    );
  }
  return { version, runtime, cgroupVersion: info.CgroupVersion === "2" ? 2 : 1 };
}

function unreachable(socket: string, cause: NodeJS.ErrnoException): HostError {
  const hint =
    cause.code === "EACCES"
      ? "Run fixbond as a user who may use that socket, such as one in the group docker."
      : "Start Docker, or set FIXBOND_DOCKER_HOST to its socket. docs/container.md shows how to run a private engine.";
  const message = `No Docker engine answers at ${socket}: ${cause.code ?? cause.message.trim().slice(0, 200)}.`;
  return new HostError("ENGINE_UNREACHABLE", message, hint, { cause });
}
