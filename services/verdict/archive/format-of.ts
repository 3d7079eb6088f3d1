import { Header } from "tar";
import { unsupported } from "./member.js";

const SIGNATURES = [
  ["1f8b", "gzip"],
  ["504b0304", "zip"],
  ["504b0506", "zip"],
  ["504b0708", "split zip"],
  ["377abcaf271c", "7z"],
  ["526172211a07", "rar"],
  ["fd377a585a00", "xz"],
  ["425a68", "bzip2"],
  ["28b52ffd", "zstd"],
] as const;

/** Tells an archive's format from its first bytes, and refuses by name those that are not read. */
export function formatOf(bytes: Buffer): "tar" | "gzip" | "zip" {
  if (bytes.length === 0) throw unsupported("is an empty file");
  // A tar starts with a file's name, which could spell any signature.
  if (startsLikeTar(bytes)) return "tar";
  const start = bytes.toString("hex", 0, 8);
  const format = SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
  if (format === "gzip" || format === "zip") return format;
  throw unsupported(format ? `is in the ${format} format, which is not read` : "is not a tar.gz, a tar or a zip");
}

function startsLikeTar(bytes: Buffer): boolean {
  try {
    const { cksumValid, nullBlock } = new Header(bytes);
    return cksumValid || nullBlock;
  } catch {
    return false;
  }
}
