import { MIB } from "../tree/limits.js";

/** glibc may keep a smaller block once it is freed. One of this size always goes back to the system. */
const OWN_MAPPING_BYTES = 33 * MIB;

/** A buffer that is not cleared. The system backs only the part that gets written, and takes it back afterwards. */
export function allocate(bytes: number): Buffer {
  return Buffer.allocUnsafeSlow(bytes > MIB ? Math.max(bytes, OWN_MAPPING_BYTES) : bytes).subarray(0, bytes);
}
