import type {} from "../../../store/database.js";

declare module "../../../store/database.js" {
  interface Tables {
    /** One row, which tells a wrong master key from a damaged task. */
    task_store: { fingerprint: string };
    /** Each task's key, encrypted under the master key. */
    task_keys: { upload: string; wrapped: Buffer };
    /** Encrypted under the task's key. */
    task_secrets: { upload: string; name: string; chunk: number; last: boolean; content: Buffer };
    /** What agents may see, but for the repo. It is encrypted under the master key, so it outlives erasure. */
    task_summaries: { task: string; content: Buffer };
  }
}
