import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI } from "../support/command.js";

/** Starts `fixbond mcp` as a model's host would. `noise` gets whatever on standard output is not protocol. */
export async function connectMcp(env: Record<string, string>) {
  const client = new Client({ name: "test", version: "1" });
  const noise: Error[] = [];
  client.onerror = (error) => noise.push(error);
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], env }));

  async function call(name: string, input: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 200_000 });
    const [first = "", untrusted] = (result.content as { text: string }[]).map(({ text }) => text);
    return { failed: result.isError === true, facts: first.startsWith("{") ? JSON.parse(first) : first, untrusted };
  }
  return { client, call, noise };
}
