const NAME = String.raw`[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?`;
const EXTRAS = String.raw`\[ *${NAME}(?: *, *${NAME})* *\]`;
const VERSION = String.raw`(?:===|[=!~<>]=|[<>]) *v?\d[A-Za-z0-9.*+!_-]*`;
const VERSIONS = String.raw`${VERSION}(?: *, *${VERSION})*`;
const PACKAGE = new RegExp(String.raw`^(${NAME}) *(?:${EXTRAS} *)?(?:${VERSIONS}|\( *${VERSIONS} *\))?$`);

const VARIABLE =
  "python_version|python_full_version|os_name|sys_platform|platform_(?:release|system|version|machine|python_implementation)|implementation_(?:name|version)";
const VALUE = String.raw`(?:${VARIABLE}|"[\w .*+!-]*"|'[\w .*+!-]*')`;
const COMPARISON = String.raw`[( ]*${VALUE} *(?:===|[=!~<>]=|[<>]|in|not +in) *${VALUE}[) ]*`;
const MARKER = new RegExp(String.raw`^${COMPARISON}(?:(?:and|or)${COMPARISON})*$`);

// Installers read a name with such an ending as a file.
const ARCHIVE = /\.(whl|zip|egg|tar|tgz|tbz|txz|tlz|gz|bz2|xz|zst|lz|lzma|txt)$/i;

/** The normalised name in a PEP 508 requirement. Undefined for anything more: a URL, a path or an option. */
export function requirementName(requirement: string): string | undefined {
  if (requirement.length > 300) return undefined;
  const [head = "", marker, ...rest] = requirement.replace(/ +/g, " ").split(";");
  if (rest.length > 0 || (marker !== undefined && !isMarker(marker))) return undefined;
  const name = PACKAGE.exec(head.trim())?.[1];
  return name === undefined || ARCHIVE.test(name) ? undefined : normalName(name);
}

function isMarker(marker: string): boolean {
  return MARKER.test(marker) && marker.split("(").length === marker.split(")").length;
}

/** A distribution's name as PEP 503 compares it. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}
