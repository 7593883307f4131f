import { keyOf, type Work } from "../model/content";
import { withoutEmptySpans } from "../model/spans";

/** A short text that is the same for two works just when they would be saved alike. */
export function fingerprint(work: Work): string {
  const { text, styles, comment, noText } = work;
  const labels = withoutEmptySpans(work).spans.map(keyOf);
  const whole = JSON.stringify([text, styles, labels.sort(), comment, noText]);
  // Two multiplicative hashes of 32 bits. `crypto.subtle` is missing on a server without HTTPS.
  let [a, b] = [0x811c9dc5, 0];
  for (let at = 0; at < whole.length; at++) {
    a = Math.imul(a ^ whole.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ whole.charCodeAt(at), 0x5bd1e995) ^ (b >>> 15);
  }
  return `${whole.length} ${a} ${b}`;
}

export const isSameWork = (a: Work, b: Work): boolean => a === b || fingerprint(a) === fingerprint(b);
