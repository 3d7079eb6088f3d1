import { setTimeout as sleep } from "node:timers/promises";
import type { PassView } from "../../../client/index.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { claimWords, findingWords } from "../../../wire/belief-words.js";
import type { Report } from "../../escrow/report.js";
import { openProgress } from "../../progress.js";
import type { Ending } from "../commands/define.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";
import { describePass } from "../words/describe-pass.js";
import { oneLine } from "../words/table.js";

interface ChallengeOptions {
  readonly budget?: number;
  readonly task?: string;
  readonly job?: string;
  readonly show?: string | true;
  readonly wait: boolean;
}

export async function challenge(server: Server, { budget, task, job, show, wait }: ChallengeOptions): Promise<Ending> {
  const { client } = server;
  const found = show
    ? await client.getPass({ pass: show === true ? await latestPass(server) : show })
    : await client.startPass({ body: { budget, task, job } });
  const pass = wait ? await ended(server, found) : found;
  return { lines: describePass(pass), json: pass, status: pass.contradicted > 0 ? 1 : pass.unsure > 0 ? 2 : 0 };
}

export function beliefs({ client }: Server, task: string, options: ListOptions): Promise<Report> {
  return listing((page) => client.listBeliefs({ ...page, task }), options, {
    columns: {
      TAG: ({ tag }) => tag,
      CONFIDENCE: ({ confidence }) => confidence.toFixed(2),
      SOURCE: ({ source }) => source,
      DATE: ({ date }) => date.slice(0, 10),
      BELIEF: (belief) => {
        const about = belief.test ?? (belief.job && `job ${belief.job}`);
        return [`${claimWords(belief)}${about ? `: ${about}` : ""}`, findingWords(belief) ?? []].flat().join(". ");
      },
    },
    empty: "Nothing is believed of this task, since it has not been admitted.",
  });
}

async function latestPass({ client }: Server): Promise<string> {
  const [latest] = (await client.listPasses({ limit: 1 })).items;
  if (latest) return latest.id;
  throw new Refusal("PASS_NOT_FOUND", "There has been no challenge pass.", { hint: "`fixbond challenge` starts one." });
}

async function ended({ patient }: Server, pass: PassView): Promise<PassView> {
  if (pass.endedAt !== null) return pass;
  const progress = openProgress();
  progress.step(`Waiting for the pass ${pass.id}, which goes on if you stop this`);
  let said = "";
  try {
    for (let pause = 100; pass.endedAt === null; pause = Math.min(pause * 1.2, 2000)) {
      const open = pass.challenges.find(({ result }) => result === null);
      const step = open && (open.job ? `Replaying the job ${open.job}` : `Screening again: ${oneLine(open.title)}`);
      if (step && step !== said) progress.step((said = step));
      await sleep(pause);
      pass = await patient.getPass({ pass: pass.id });
    }
    return pass;
  } finally {
    progress.close();
  }
}
