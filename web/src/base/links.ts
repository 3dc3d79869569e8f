// Says what a link chooses and the page cannot show, so that no other view passes for that one.
// Names in the data are looked up where they are shown. The keys themselves are checked here.
import { type Gone, stateAfter } from "./state";

/** The keys of the state that a part reads, each with its values if those are fixed. */
export type Keys = Record<string, readonly string[] | typeof ANY>;
export const ANY = "any";

/** Every table and chart has these, after its id. */
const WIDGET_KEY = /^[a-z-]+\.(row|sort|find|hide)$/;

/** The choices that no part offers: those of another kind of page or another version, or typos. */
export function unknownChoices(ofParts: Keys[]): Gone[] {
  const known = new Map(ofParts.flatMap((keys) => Object.entries(keys)));
  const isKnown = (key: string, value: string) => {
    const values = known.get(key);
    if (!values) return WIDGET_KEY.test(key) && !key.startsWith("where."); // a filter of 0.1.0
    return values === ANY || !value || values.includes(value);
  };
  return [...stateAfter({})]
    .filter(([key, value]) => !isKnown(key, value))
    .map(([key, name]) => ({ key, name, noun: "choice", label: name ? `${key}=${name}` : key }));
}

export function anyValues(...keys: string[]): Keys {
  return Object.fromEntries(keys.map((key) => [key, ANY]));
}
