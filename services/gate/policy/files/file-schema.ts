import { z } from "zod";
import { CLASSES } from "../../actions/definition.js";
import { DENIAL_CODES } from "../decision.js";

const MAX_RULES = 100;
const MAX_EXAMPLES = 200;
const MAX_RULE_LENGTH = 10_000;

const MAP = { error: "a map" };
const NAME = { error: "a name of at most 64 letters, digits, _ and -, starting with a letter" };
const CONDITION = { error: `a CEL condition of at most ${MAX_RULE_LENGTH} characters` };
const name = z.string(NAME).regex(/^[A-Za-z][\w-]{0,63}$/, NAME);
const values = z.record(z.string(), z.unknown(), MAP).optional();

const example = z.strictObject(
  {
    name: z.string({ error: "a string that says what the example shows" }),
    parameters: values,
    context: values,
    facts: values,
    expect: z.enum(["allow", "deny"], { error: "allow or deny" }),
    broken: z.array(name, { error: "a list of rules' names" }).optional(),
    code: z.enum(DENIAL_CODES, { error: `one of ${DENIAL_CODES.join(", ")}` }).optional(),
  },
  MAP,
);

export type Example = z.infer<typeof example>;

/** A section with nothing under it is null to YAML. */
export const fileSchema = z.strictObject(
  {
    action: z.string({ error: "an action's name" }),
    class: z.enum(CLASSES, { error: `one of ${CLASSES.join(", ")}` }),
    facts: z.record(z.string(), z.string({ error: "a type's name" }), MAP).nullish(),
    rules: z
      // `true` and `false` are conditions in CEL and booleans in YAML.
      .record(name, z.union([z.string(CONDITION).max(MAX_RULE_LENGTH, CONDITION), z.boolean()], CONDITION), {
        error: ({ code }) => (code === "invalid_key" ? `under ${NAME.error}` : "a map from names to CEL conditions"),
      })
      .refine((rules) => Object.keys(rules).length <= MAX_RULES, { error: `at most ${MAX_RULES} rules` })
      .nullable(),
    examples: z
      .array(example, { error: "a list" })
      .max(MAX_EXAMPLES, { error: `at most ${MAX_EXAMPLES}` })
      .nullish(),
  },
  { error: "a map with action, class, facts, rules and examples" },
);

export type FileData = z.infer<typeof fileSchema>;
