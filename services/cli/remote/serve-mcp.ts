import { Console } from "node:console";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { HostError } from "../../../sandbox/host-error.js";
import { buildMcpServer } from "../../mcp/build-mcp-server.js";
import { warning } from "../escrow/report.js";
import { diagnosticLines, printLines } from "../output.js";
import { keepCopy } from "./keep-copy.js";
import { explainApiError, openServer, type Server, type ServerOptions } from "./open-server.js";
import { pinnedRoot } from "./save-receipt.js";

export type McpCommandOptions = ServerOptions & { readonly root?: string };

const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

export async function serveMcp(options: McpCommandOptions): Promise<void> {
  // Standard output is the protocol's, whatever a library may print.
  globalThis.console = new Console(process.stderr);
  const server = await openServer(options).catch((error: unknown) => {
    throw explainApiError(error);
  });
  const mcp = buildMcpServer({
    // A model's host gives up on a tool within about a minute.
    client: server.clientWith({ retry: { retries: 2, maxDelayMs: 5000 }, timeoutMs: 45_000 }),
    root: await pinnedRoot(options),
    agent: (await isAgent(server)) ? { keepPatch: (patch) => keepCopy("submitted", patch, "patch") } : undefined,
  });
  // A parser's message can quote its input, which may be a patch.
  mcp.server.onerror = ({ name }) =>
    printLines([`Dropped a message that is not MCP or is over 10 MiB (${name}).`], process.stderr);
  mcp.server.onclose = () => void process.stdin.destroy();
  await mcp.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
}

/** A bad token ends the command. With the service away, the tools that need none still work. */
async function isAgent({ hasToken, clientWith }: Server): Promise<boolean> {
  if (!hasToken) return false;
  try {
    return (
      (await clientWith({ retry: { retries: 1, maxDelayMs: 2000 }, timeoutMs: 5000 }).getAccount()).role === "agent"
    );
  } catch (cause) {
    const error = explainApiError(cause);
    if (!(error instanceof HostError)) throw error;
    const hint = "An agent's tools are left out. Start this again once the service answers.";
    printLines(diagnosticLines(warning(error.code, error.message, hint)), process.stderr);
    return false;
  }
}
