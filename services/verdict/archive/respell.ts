import type { Member } from "./member.js";

const MAC_LITTER = /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|\._)/;

/** Undoes what Windows and macOS do to names. It goes by the whole archive, so a name that is odd on purpose stays. */
export function respell(members: readonly Member[]): readonly Member[] {
  const usesBackslashes = !members.some(({ name }) => name.includes("/"));
  const isDecomposed =
    members.some(({ name, fromMac }) => fromMac || MAC_LITTER.test(name)) &&
    members.every(({ name }) => name === name.normalize("NFD"));
  if (!usesBackslashes && !isDecomposed) return members;

  const mend = (name: string): string => {
    const slashed = usesBackslashes ? name.replaceAll("\\", "/") : name;
    return isDecomposed ? slashed.normalize("NFC") : slashed;
  };
  return members.map((member) => {
    const name = mend(member.name);
    const isLink = member.kind === "link" || member.kind === "hard-link";
    return {
      ...member,
      name,
      kind: name.endsWith("/") ? "folder" : member.kind,
      content: isLink ? Buffer.from(mend(member.content.toString())) : member.content,
    };
  });
}
