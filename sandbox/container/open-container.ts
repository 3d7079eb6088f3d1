import { join, resolve } from "node:path";
import { bridgeSource } from "../bridge-source.js";
import type { EnvironmentContext } from "../environment/environment-context.js";
import { HostError } from "../host-error.js";
import { keepMarked, markUsed } from "../mark-used.js";
import { newOwnedName } from "../owned-names.js";
import { packageRoot } from "../package-root.js";
import { compiledCopy, readPythonSource } from "../python-source.js";
import type { RunRequest, RunResult, Sandbox } from "../sandbox.js";
import { LAUNCHER_FOLDER } from "./container-options.js";
import { connectEngine } from "./engine/connect-engine.js";
import { labelsFor, sweep } from "./engine/sweep.js";
import { interpreterView } from "./image/interpreter-view.js";
import { loadImage } from "./image/load-image.js";
import { type Image, packImage } from "./image/pack-image.js";
import { faultResult, runContainers } from "./run-containers.js";
import { type ContainerSettings, readContainerSettings } from "./settings.js";

export interface ContainerOptions extends Omit<EnvironmentContext, "home"> {
  readonly settings?: ContainerSettings;
}

export interface ContainerSandbox extends Sandbox {
  readonly image: Image;
}

/** Builds the image on first use. Throws a HostError unless an engine answers that can enforce every limit. */
export async function openContainer(home: string, options: ContainerOptions = {}): Promise<ContainerSandbox> {
  const engine = await connectEngine(options.settings ?? readContainerSettings());
  const { docker, runtime } = engine;
  const image = await packImage({ ...options, home });
  keepMarked(image.folder);
  await loadImage(docker, image, { ...options, home });
  const launcherSource = readPythonSource(join(packageRoot, "sandbox/container/launcher"));

  async function run(request: RunRequest): Promise<RunResult> {
    const { interpreter, folder: env } = request.environment;
    request.signal?.throwIfAborted();
    markUsed(env);
    const context = { home, interpreter, signal: request.signal };
    const [bridge, launcher, view] = await Promise.all([
      compiledCopy(bridgeSource(), { ...context, mountPoint: "/bridge" }),
      compiledCopy(launcherSource, { ...context, mountPoint: LAUNCHER_FOLDER }),
      interpreterView(interpreter, image, context),
    ]);
    let imageId: string;
    try {
      // A worker outlives many a `docker image prune`.
      imageId = await loadImage(docker, image, context);
    } catch (error) {
      if (error instanceof HostError) return faultResult(error.message);
      throw error;
    }
    const name = newOwnedName();
    const labels = labelsFor(name, request.limits.seconds);
    const paths = {
      env: resolve(env),
      bridge: resolve(bridge),
      launcher: resolve(launcher),
      hosts: resolve(image.folder, "hosts"),
    };
    const layout = { name, labels, imageId, runtime, python: interpreter.executable, interpreter: view, paths };
    const sweeping = sweep(docker);
    return runContainers(engine, layout, request).finally(() => sweeping);
  }

  const limitedBy = `cgroup-v${engine.cgroupVersion}` as const;
  return {
    description: { name: "container", version: `Docker ${engine.version}`, limitedBy, image: image.digest, runtime },
    image,
    run,
  };
}
