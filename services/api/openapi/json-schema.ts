import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** OpenAPI 3.1's schemas are JSON Schema 2020-12. As `input`, an object stays open to the members of later versions. */
export function jsonSchema(schema: z.ZodType): JsonSchema {
  const converted = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return Object.fromEntries(Object.entries(converted).filter(([keyword]) => keyword !== "$schema"));
}
