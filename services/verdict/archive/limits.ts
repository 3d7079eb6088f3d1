import { Refusal } from "../diagnostic.js";
import { MIB, TREE_LIMITS } from "../tree/limits.js";

export interface ArchiveLimits {
  /** The archive itself. */
  readonly bytes: number;
  readonly unpackedBytes: number;
  /** Files and links that are not litter. As many folders are allowed. */
  readonly files: number;
}

/** For an upload. The service holds its files in memory, and has to stay under 400 MB. */
export const ARCHIVE_LIMITS: ArchiveLimits = { bytes: 32 * MIB, unpackedBytes: 64 * MIB, files: 10_000 };

/** For what the service sends, which can hold a repo twice, or a task with its seal and a patch. */
export const DOWNLOAD_LIMITS: ArchiveLimits = {
  bytes: TREE_LIMITS.bytes,
  unpackedBytes: TREE_LIMITS.bytes,
  files: TREE_LIMITS.entries,
};

/** Members of any kind, litter included. macOS adds one to each file and folder. */
export function mostMembers({ files }: ArchiveLimits): number {
  return 4 * files;
}

const hint = "Leave out .git, virtual environments, build output and data that the tests do not need.";

export function tooLarge(limit: keyof ArchiveLimits, limits: ArchiveLimits): Refusal {
  const excess = {
    bytes: `is larger than ${limits.bytes / MIB} MiB`,
    unpackedBytes: `unpacks to more than ${limits.unpackedBytes / MIB} MiB`,
    files: `holds more than ${limits.files} files or folders`,
  };
  return new Refusal("ARCHIVE_TOO_LARGE", `The archive ${excess[limit]}.`, { hint });
}
