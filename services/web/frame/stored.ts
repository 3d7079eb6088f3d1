type Area = "localStorage" | "sessionStorage";

// A browser may forbid storage, and then even naming it throws.

export function readStored(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(`fixbond.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** With no value, it removes. False if the browser refused. */
export function writeStored(area: Area, name: string, value: string | undefined): boolean {
  try {
    if (value === undefined) window[area].removeItem(`fixbond.${name}`);
    else window[area].setItem(`fixbond.${name}`, value);
    return true;
  } catch {
    return false;
  }
}
