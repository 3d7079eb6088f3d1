import { sql } from "kysely";

/** Of a row of `jobs`. As for the dispute bond, any decision but the verdict's own outcome overturns it. */
export const overturned = sql<boolean>`decision is not null
  and (verdict = 'PASS' and outcome <> 'pay' or verdict = 'FAIL' and outcome <> 'refund')`;
