/** All that is needed to build the same environment again. It names no path and no download host. */
export interface EnvironmentLock {
  /** The interpreter's full version, such as `3.11.7`. */
  readonly python: string;
  /** Every installed distribution as `name==version`, sorted, with the SHA-256 of each file that may supply it. */
  readonly packages: readonly { readonly requirement: string; readonly hashes: readonly string[] }[];
}

/** A CPython installation on the host, outside any virtual environment. */
export interface Interpreter {
  /** Such as `3.11.7`. */
  readonly version: string;
  /** With links resolved. */
  readonly executable: string;
  /** The folders that hold its standard library and shared libraries. */
  readonly libraries: readonly string[];
  /** The folders of packages installed on the host, which sandboxes must not see. */
  readonly sitePackages: readonly string[];
  /** Changes when the executable is replaced. */
  readonly stamp: string;
}

export interface PythonEnvironment {
  readonly lock: EnvironmentLock;
  /** The host folder that sandboxes see as `/env`. */
  readonly folder: string;
  /** Its version is the lock's, or another patch release of it when the host has only that. */
  readonly interpreter: Interpreter;
}
