import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Field } from "../ui/field.js";
import { Badge } from "../ui/mark.js";
import type { PinnedRoot } from "./use-root.js";

export function RootCard({ root: { key, given, pin } }: { root: PinnedRoot }): JSX.Element {
  const [text, setText] = useState("");
  const source = key === given ? "Came with this page" : "Pinned by you";
  return (
    <Card title="Root key" beside={key && <Badge tone={key === given ? "plain" : "info"}>{source}</Badge>}>
      <p class="muted small">
        {key
          ? "Every check rests on this one key. Compare it with a copy that you got from the operator by another way."
          : "This page came without a root key. Pin the operator's to check anything."}
      </p>
      {key && (
        <dl class="keys small">
          <dt class="muted">Key</dt>
          <dd>
            <code>{key}</code>
          </dd>
          <dt class="muted">Fingerprint (SHA-256)</dt>
          <dd>
            <code>{sha256Hex(key).replace(/(.{8})(?=.)/g, "$1 ")}</code>
          </dd>
        </dl>
      )}
      <details open={!key}>
        <summary>Pin another root</summary>
        <Action label="Pin this root" run={() => void pin(text)}>
          <Field label="Root public key" help="It starts with ed25519:" value={text} onChange={setText} required />
        </Action>
      </details>
      {given && key !== given && (
        <p>
          <button type="button" onClick={() => pin()}>
            Use this page's root again
          </button>
        </p>
      )}
    </Card>
  );
}
