/** The same JSON in ASCII. Windows PowerShell garbles any other byte that it pipes from curl to a file. */
export function asciiJson(text: string): string {
  return text.replace(/[\u007f-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
