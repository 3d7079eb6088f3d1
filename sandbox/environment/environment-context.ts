/** What every step of making an environment is handed. */
export interface EnvironmentContext {
  /** fixbond's data folder, which holds the caches. */
  readonly home: string;
  /** Told of each slow step as it starts. It hears nothing when everything is cached. */
  readonly onProgress?: ((text: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}
