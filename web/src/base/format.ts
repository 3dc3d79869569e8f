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

export function amount(value: number, unit: string): string {
  return unit && Number.isFinite(value) ? `${number(value)} ${unit}` : number(value);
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
  return unit ? `${name} [${unit}]` : name;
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

export function compareTexts(a: string, b: string): number {
  return collator.compare(a, b);
}
const collator = new Intl.Collator("en", { numeric: true });
