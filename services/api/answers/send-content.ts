import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { Spool } from "../../jobs/memory/spool.js";
import { piecesOf } from "../../verdict/archive/source.js";
import type { Content } from "../handlers.js";

export function sendContent(reply: FastifyReply, media: string, { content, name }: Content): FastifyReply {
  if (name !== undefined) {
    // A name may come from a task's title, and ends up in a header and then on a disk.
    const safe = name.replace(/[^\w.-]+/g, "-").replace(/^[.-]+/, "");
    reply.header("content-disposition", `attachment; filename="${safe.slice(-120) || "download"}"`);
  }
  if (content instanceof Spool) {
    const stream = Readable.from(piecesOf(content), { objectMode: false });
    return reply.type(media).header("content-length", content.length).send(stream);
  }
  if (typeof content !== "string") {
    return reply.type(media).send(Buffer.from(content.buffer, content.byteOffset, content.byteLength));
  }
  return reply.type(`${media}; charset=utf-8`).send(content);
}
