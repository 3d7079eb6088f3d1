import { expect, test } from "vitest";
import { invitations, isInvited } from "../../services/escrow/invitations.js";
import { PUBLIC_JOB } from "../../verifier-js/format/terms.js";

const address = (number: number): string => `0x${`${number}`.padStart(40, "0")}`;

test.each([1, 2, 3, 4, 5, 8, 13])("each of %i invited agents has a proof, which serves nobody else", (size) => {
  const agents = Array.from({ length: size }, (_, index) => address(index + 1));
  const { root, proof } = invitations(agents);
  expect(invitations([...agents.toReversed(), address(1)]).root).toBe(root);
  for (const agent of agents) {
    expect([isInvited(root, agent, proof(agent)), isInvited(root, address(99), proof(agent))]).toEqual([true, false]);
  }
  expect(() => proof(address(99))).toThrow("invited agents");
});

test("with nobody invited, the job is public", () => {
  expect([invitations([]).root, invitations([]).proof(address(1))]).toEqual([PUBLIC_JOB, []]);
});
