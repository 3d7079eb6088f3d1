export type Ini = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Sections and their options, as Python's configparser reads them. Lines that it would reject are passed over. */
export function parseIni(text: string): Ini {
  const sections = new Map<string, Map<string, string>>();
  let section = new Map<string, string>();
  let option: { name: string; indent: number } | undefined;
  for (const raw of text.split("\n")) {
    const line = raw.trim();
    if (line === "" || /^[#;]/.test(line)) continue;
    const indent = raw.length - raw.trimStart().length;
    if (option && indent > option.indent) {
      section.set(option.name, `${section.get(option.name)}\n${line}`);
      continue;
    }
    const title = /^\[([^\]]+)\]/.exec(line)?.[1];
    const divider = line.search(/[=:]/);
    option = undefined;
    if (title !== undefined) {
      section = sections.get(title) ?? new Map<string, string>();
      sections.set(title, section);
    } else if (divider > 0) {
      option = { name: line.slice(0, divider).trim(), indent };
      section.set(option.name, line.slice(divider + 1).trim());
    }
  }
  return sections;
}
