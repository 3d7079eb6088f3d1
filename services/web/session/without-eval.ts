import { z } from "zod";

// zod tries `new Function` as each schema is made, which the pages' policy forbids. So this is imported first.
z.config({ jitless: true });
