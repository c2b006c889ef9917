/** `1.000` and `1,000` are a thousand to some people and one to others, so a count is digits and nothing else. */
export function readCount(text: string, label: string, complaint: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new Error(`${label}: "${text}". ${complaint}`);
}
