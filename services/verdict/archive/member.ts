import { Refusal } from "../diagnostic.js";
import type { Entry } from "../tree/tree.js";

/** One item of an archive, with its name as it is spelt there. Nothing about it has been checked. */
export interface Member {
  readonly name: string;
  readonly kind: Entry["kind"] | "folder" | "hard-link" | "special";
  /** For either kind of link, its target. */
  readonly content: Buffer;
  /** Whether its header shows that macOS wrote it. */
  readonly fromMac: boolean;
}

export function damaged(cause: string, options?: ErrorOptions): Refusal {
  const hint = "Make the archive again, and check that all of it was copied.";
  return new Refusal("ARCHIVE_DAMAGED", `The archive is cut short or damaged: ${cause}.`, { hint }, options);
}

export function unsupported(what: string): Refusal {
  const hint = "Use a tar.gz, a tar or a zip, as `tar -czf task.tar.gz FOLDER` makes.";
  return new Refusal("ARCHIVE_UNSUPPORTED", `The archive ${what}.`, { hint });
}

/** A disk that fails to give the archive's bytes says nothing about them. */
export function isHostFault(error: unknown): boolean {
  return error instanceof Error && "syscall" in error;
}
