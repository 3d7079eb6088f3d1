import { constants } from "node:os";
import { ARCHITECTURES, type Architecture, FIRST_SHARED_CALL, RECENT_CALLS, SYSTEM_CALLS } from "./system-calls.js";

const { EPERM, ENOSYS, EAFNOSUPPORT } = constants.errno;

/** Classic BPF: an operation, how many instructions to skip if true and if false, and an operand. */
type Instruction = readonly [code: number, ifTrue: number, ifFalse: number, operand: number];

const [LOAD, EQUALS, AT_LEAST, HAS_BITS, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
/** Offsets in `struct seccomp_data`. Those of arguments are of the low half, which is all that these calls read. */
const [NUMBER, ABI, FIRST_ARGUMENT, THIRD_ARGUMENT] = [0, 4, 16, 32];
const X32_CALLS = 0x4000_0000;
const NAMESPACE_FLAGS = 0x7e02_0000;
/** The parent of a forked program is outside its sandbox, and would have a child whose memory nobody adds up. */
const CLONE_PARENT = 0x8000;
const REFUSED_FLAGS = NAMESPACE_FLAGS | CLONE_PARENT;
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, NETLINK_ROUTE] = [1, 2, 10, 16, 0];

const ALLOW: Instruction = [RETURN, 0, 0, 0x7fff_0000];
const KILL: Instruction = [RETURN, 0, 0, 0x8000_0000];
const fail = (errno: number): Instruction => [RETURN, 0, 0, 0x5_0000 | errno];
const load = (offset: number): Instruction => [LOAD, 0, 0, offset];
const when = (test: number, operand: number, ...body: Instruction[]): Instruction[] => [
  [test, 0, body.length, operand],
  ...body,
];

/** `memoryIsCounted` is false where no cgroup charges a program for memory that it holds without mapping it. */
export function seccompFilter(architecture: Architecture, memoryIsCounted: boolean, { zygote = false } = {}): Buffer {
  const { column, abi } = ARCHITECTURES[architecture];
  const each = (calls: Record<string, readonly (number | null)[]>, ...body: Instruction[]): Instruction[] =>
    Object.values(calls).flatMap((numbers) => {
      const number = numbers[column];
      return typeof number === "number" ? when(EQUALS, number, ...body) : [];
    });

  return encode([
    // Another ABI numbers its calls differently, and would walk past every rule below.
    load(ABI),
    [EQUALS, 1, 0, abi],
    KILL,
    load(NUMBER),
    ...when(AT_LEAST, X32_CALLS, KILL),
    ...Object.values(RECENT_CALLS).flatMap((number) => when(EQUALS, number, ALLOW)),
    // ENOSYS makes the C library fall back, from clone3 to clone for one, whose flags a filter can read.
    ...when(AT_LEAST, FIRST_SHARED_CALL, fail(ENOSYS)),
    // A zygote's forks enter their sandboxes with it, and then add a program's filter.
    ...(zygote ? each({ setns: SYSTEM_CALLS.refused.setns }, ALLOW) : []),
    ...each(SYSTEM_CALLS.refused, fail(EPERM)),
    ...(memoryIsCounted ? [] : each(SYSTEM_CALLS.unmappedMemory, fail(ENOSYS))),
    ...each(SYSTEM_CALLS.clone, load(FIRST_ARGUMENT), ...when(HAS_BITS, REFUSED_FLAGS, fail(EPERM)), ALLOW),
    // Process 1 is the sandbox's own. A program that starved it could make its own end look like a fault.
    ...each(SYSTEM_CALLS.limits, load(FIRST_ARGUMENT), ...when(EQUALS, 1, fail(EPERM)), ALLOW),
    // A network namespace does not confine every family: vsock reaches the hypervisor.
    ...each(
      SYSTEM_CALLS.sockets,
      load(FIRST_ARGUMENT),
      ...[AF_UNIX, AF_INET, AF_INET6].flatMap((family) => when(EQUALS, family, ALLOW)),
      ...when(EQUALS, AF_NETLINK, load(THIRD_ARGUMENT), ...when(EQUALS, NETLINK_ROUTE, ALLOW)),
      fail(EAFNOSUPPORT),
    ),
    ALLOW,
  ]);
}

function encode(program: readonly Instruction[]): Buffer {
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, ifTrue, ifFalse, operand], index) => {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(ifTrue, index * 8 + 2);
    bytes.writeUInt8(ifFalse, index * 8 + 3);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  });
  return bytes;
}
