import type { SecretBox } from "../secret-box.js";

export interface StoredTarget {
  readonly url: string;
  readonly secret: string;
}

export function sealTarget(box: SecretBox, webhook: string, target: StoredTarget): Promise<Buffer> {
  return box.seal(`webhook ${webhook}`, JSON.stringify(target));
}

export async function openTarget(
  box: SecretBox,
  { id, target }: { id: string; target: Buffer },
): Promise<StoredTarget> {
  return JSON.parse(await box.open(`webhook ${id}`, target)) as StoredTarget;
}
