import type { SecretBox } from "../secret-box.js";

export interface StoredTarget {
  readonly url: string;
  readonly secret: string;
}

export function sealTarget(box: SecretBox, webhook: string, target: StoredTarget): Buffer {
  return box.seal(`webhook ${webhook}`, JSON.stringify(target));
}

export function openTarget(box: SecretBox, { id, target }: { id: string; target: Buffer }): StoredTarget {
  return JSON.parse(box.open(`webhook ${id}`, target)) as StoredTarget;
}
