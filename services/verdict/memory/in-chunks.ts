import { noteDropped } from "./garbage.js";

/** The pieces' bytes, in chunks of one size. Only the last is shorter, and it may be empty. */
export function* inChunks(pieces: Iterable<Uint8Array>, size: number): Generator<Buffer> {
  let [gathered, room]: [Uint8Array[], number] = [[], size];
  for (let piece of pieces) {
    while (piece.length >= room) {
      yield Buffer.concat([...gathered, piece.subarray(0, room)]);
      noteDropped(size);
      [piece, gathered, room] = [piece.subarray(room), [], size];
    }
    gathered.push(piece);
    room -= piece.length;
  }
  yield Buffer.concat(gathered);
}
