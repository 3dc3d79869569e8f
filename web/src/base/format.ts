// Numbers as people read them, the same in every locale. A missing one is a dash.

const DASH = "–";
const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export function number(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return DASH;
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(3);
  if (size >= 999.95) return whole.format(value);
  return Number.isInteger(value) ? String(value) : value.toPrecision(4);
}

const SECONDS = new Map(Object.entries({ s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 }));

export function isTime(unit: string): boolean {
  return SECONDS.has(unit);
}

/** The unit that suits a time of this size, and the factor to it. Any other unit stays. */
export function suitUnit(size: number, unit: string): [unit: string, factor: number] {
  const factor = (to: string) => (SECONDS.get(unit) ?? 1) / (SECONDS.get(to) ?? 1);
  const suits = (to: string) => size === 0 || Math.abs(size * factor(to)) >= 0.99995;
  const best = isTime(unit) ? (["s", "ms", "µs"].find(suits) ?? "ns") : unit;
  return [best, factor(best)];
}

/** A time gets the unit that suits it: 3.94e-6 s is "3.94 µs". */
export function amount(value: number, unit: string): string {
  if (!unit || !Number.isFinite(value)) return number(value);
  const [best, factor] = suitUnit(value, unit);
  return `${number(value * factor).replace(/\.0+$|(\.\d*[1-9])0+$/, "$1")} ${best}`;
}

export function share(fraction: number): string {
  return Number.isFinite(fraction)
    ? `${(100 * fraction).toFixed(1)}%`.replace(/^-0\.0%/, "0.0%")
    : DASH;
}

export function signed(value: number, format: (value: number) => string = number): string {
  return (value > 0 && Number.isFinite(value) ? "+" : "") + format(value);
}

export function count(size: number, noun: string): string {
  return `${whole.format(size)} ${noun}${size === 1 ? "" : "s"}`;
}

export function titled(name: string, unit: string): string {
  return unit && !name.endsWith(`[${unit}]`) ? `${name} [${unit}]` : name;
}

/** A longer text loses its middle. */
export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const letters = Array.from(text);
  const tail = Math.floor((most - 1) / 3);
  const head = letters.slice(0, Math.max(most - 1 - tail, 0)).join("");
  return `${head}…${tail > 0 ? letters.slice(-tail).join("") : ""}`;
}

/** Values below a million are stored with seven digits, so no more of a difference are true. */
export function difference(after: number, before: number): number {
  const [a, b] = [after || 0, before || 0];
  const size = Math.max(Math.abs(a), Math.abs(b));
  if (Number.isNaN(after) && Number.isNaN(before)) return NaN;
  if (size === 0 || size >= 1e6) return a - b;
  return Number((a - b).toFixed(Math.min(6 - Math.floor(Math.log10(size)), 100)));
}

const collator = new Intl.Collator("en", { numeric: true });

// Not a part of a version such as 1.10.2, and no hyphen counts as a sign.
const DECIMAL = /(?<![\d.])((?:(?<!\w)-)?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(?!\.?\d)/i;

/** The numbers in texts count by their values: dt=0.05 comes before dt=0.25, and n=8 before n=16. */
export function compareTexts(a: string, b: string): number {
  const [x, y] = [a.split(DECIMAL), b.split(DECIMAL)]; // words and numbers in turn
  for (let i = 0; i < Math.min(x.length, y.length); i++) {
    const order = i % 2 ? Number(x[i]) - Number(y[i]) : collator.compare(x[i], y[i]);
    if (order) return order;
  }
  return x.length - y.length;
}
