/** All that is needed to build the same environment again. It names no path and no download host. */
export interface EnvironmentLock {
  /** The interpreter's full version, such as `3.11.7`. */
  readonly python: string;
  /** Every installed distribution as `name==version`, sorted, with the SHA-256 of each file that may supply it. */
  readonly packages: readonly { readonly requirement: string; readonly hashes: readonly string[] }[];
}

export interface PythonEnvironment {
  readonly lock: EnvironmentLock;
  /** The host folder that sandboxes see as `/env`. */
  readonly folder: string;
}
