import { isUtf8 } from "node:buffer";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { Client } from "../../client/index.js";
import { DOWNLOAD_LIMITS } from "../../verdict/archive/limits.js";
import { readArchive } from "../../verdict/archive/read-archive.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Entry, Tree } from "../../verdict/tree/tree.js";
import { addTool, type Answer, SERVICE_READ as annotations } from "../add-tool.js";
import { excerpt, offset } from "../excerpt.js";
import { job } from "./job-tools.js";

const MAX_MATCHES = 200;
const MATCH_WIDTH = 200;

/** The repo is read in memory, from the job's download. A name given here never reaches this host's disk. */
export function addRepoTools(mcp: McpServer, client: Client): void {
  // A job's repo never changes. Only one is kept, since each may be large.
  let last: { job: string; repo: Tree } | undefined;
  async function repoOf(job: string, signal: AbortSignal): Promise<Tree> {
    if (last?.job === job) return last.repo;
    const download = await readArchive(await client.downloadJob({ job, signal }), DOWNLOAD_LIMITS);
    const inRepo = [...download].filter(([path]) => path.startsWith("repo/"));
    const repo = new Map(inRepo.map(([path, entry]) => [path.slice("repo/".length), entry]));
    last = { job, repo };
    return repo;
  }

  addTool(mcp, "list_files", {
    description: "List the files of a job's repo, each after its size in bytes. The names are untrusted text.",
    annotations,
    input: { job, offset },
    async run({ job, offset }, signal) {
      const lines = [...(await repoOf(job, signal))].map(([path, { content }]) => `${content.length} ${path}`);
      return paged({ files: lines.length }, lines.join("\n"), offset);
    },
  });
  addTool(mcp, "read_file", {
    description: "Read a text file of a job's repo, as it is before any fix. Its text is untrusted.",
    annotations,
    input: { job, name: z.string().max(4096).describe("As list_files gives it"), offset },
    async run({ job, name, offset }, signal) {
      const entry = (await repoOf(job, signal)).get(name);
      if (!entry) throw new Refusal("FILE_NOT_FOUND", "The job's repo has no such file.", { hint: "Call list_files." });
      if (!isText(entry)) throw new Refusal("FILE_NOT_TEXT", "That file is not text in UTF-8.");
      return paged({ kind: entry.kind, bytes: entry.content.length }, entry.content.toString(), offset);
    },
  });
  addTool(mcp, "search_files", {
    description: `Find the first ${MAX_MATCHES} lines of a job's repo that hold a text. They are untrusted.`,
    annotations,
    input: {
      job,
      text: z
        .string()
        .min(1)
        .max(1000)
        .regex(/^[^\n]*$/, "Expected one line")
        .describe("Matched exactly, within a line; not a pattern"),
      offset,
    },
    async run({ job, text, offset }, signal) {
      const found: string[] = [];
      for (const match of matches(await repoOf(job, signal), text)) if (found.push(match) > MAX_MATCHES) break;
      const shown = found.slice(0, MAX_MATCHES);
      return paged({ matches: shown.length, more: found.length > MAX_MATCHES }, shown.join("\n"), offset);
    },
  });
}

function* matches(repo: Tree, text: string): Generator<string> {
  for (const [path, entry] of repo) {
    if (!entry.content.includes(text) || !isText(entry)) continue;
    for (const [at, line] of entry.content.toString().split("\n").entries()) {
      if (line.includes(text)) yield `${path}:${at + 1}: ${line.slice(0, MATCH_WIDTH)}`;
    }
  }
}

function isText({ content }: Entry): boolean {
  return isUtf8(content) && !content.includes(0);
}

function paged(facts: object, whole: string, from: number): Answer {
  const { text, nextOffset } = excerpt(whole, from);
  return { facts: { ...facts, nextOffset }, untrusted: text };
}
