import { useState } from "preact/hooks";
import { checkRoot } from "../../../verifier-js/checks/key-list.js";
import { HINTS } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { IS_SAVED } from "../frame/frame.js";
import { readStored, writeStored } from "../frame/stored.js";

export const ROOT_SLOT = 'meta[name="fixbond-root"]';

export interface PinnedRoot {
  /** Undefined if the page came without one, and the reader has pinned none. */
  readonly key: string | undefined;
  /** The one that came with the page. */
  readonly given: string | undefined;
  /** With no text, it goes back to the given one. */
  readonly pin: (text?: string) => void;
}

/** The root key that this page trusts. */
export function useRoot(): PinnedRoot {
  const given = soundRoot(document.querySelector<HTMLMetaElement>(ROOT_SLOT)?.content);
  // Any local file can write a saved page's storage, so a saved page keeps no pin there.
  const [pinned, setPinned] = useState(() => (IS_SAVED ? undefined : soundRoot(readStored("localStorage", "root"))));
  const pin = (text?: string): void => {
    const key = soundRoot(text);
    if (text !== undefined && !key)
      throw new Refusal("ROOT_INVALID", "That is not a root key.", { hint: HINTS.ROOT_INVALID });
    if (!IS_SAVED) writeStored("localStorage", "root", key);
    setPinned(key);
  };
  return { key: pinned ?? given, given, pin };
}

function soundRoot(text = ""): string | undefined {
  try {
    checkRoot(text.trim());
    return text.trim();
  } catch {
    return undefined;
  }
}
