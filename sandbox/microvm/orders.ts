import { randomBytes } from "node:crypto";
import { ALLOWANCES } from "../allowances.js";
import { type Layout, type Placement, supervisorPlan } from "../bubblewrap/plan.js";
import type { Participant } from "../bubblewrap/supervise.js";
import type { Limits } from "../sandbox.js";

/** Whom the supervisor becomes. It starts as the guest's root, whoever runs fixbond. */
const GUEST_USER = 65533;
const EVENTS = 3;
/** Guests come in few sizes, since each size has its snapshot. The host backs only the pages that a run touches. */
const MEMORY_STEP_MB = 2048;

export type GuestProgram = Omit<Participant, "membershipFiles">;

/** What the host sends to a guest: one line of JSON, which agent/orders.py describes, and each program's input. */
export function ordersFor(layout: Layout, participants: readonly GuestProgram[], hold = false): Uint8Array[] {
  const placements = placementsOf(participants);
  const orders = {
    seed: randomBytes(64).toString("hex"),
    time: Date.now() / 1000,
    hold,
    plan: guestPlan(layout, participants),
    events: EVENTS,
    processes: ALLOWANCES.processes,
    programs: placements.map(({ input, inputDescriptor, cgroups, memoryBytes }) => ({
      input: inputDescriptor,
      inputBytes: input.length,
      cgroup: cgroups[0],
      memoryBytes,
    })),
  };
  return [Buffer.from(`${JSON.stringify(orders)}\n`), ...participants.map(({ input }) => input)];
}

/** For the guest's supervisor. It holds no input and no memory limit. */
export function guestPlan(layout: Layout, participants: readonly GuestProgram[]): object {
  return { ...supervisorPlan(layout, placementsOf(participants)), runAs: GUEST_USER };
}

function placementsOf(participants: readonly GuestProgram[]): (GuestProgram & Placement)[] {
  return participants.map((participant, index) => ({
    ...participant,
    eventDescriptor: participant.role === "judge" ? EVENTS : null,
    inputDescriptor: EVENTS + 1 + index * 2,
    cgroups: [EVENTS + 2 + index * 2],
  }));
}

/** Room for a judge and a subject that are both at their limits, and for the kernel and the inputs. */
export function guestMemoryMb({ memoryMb }: Pick<Limits, "memoryMb">): number {
  const programs = 2 * memoryMb + ALLOWANCES.judgeExtraMemoryMb;
  return Math.max(2, Math.ceil((programs * 1.03 + 768) / MEMORY_STEP_MB)) * MEMORY_STEP_MB;
}
