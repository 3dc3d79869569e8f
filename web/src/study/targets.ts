// The scale that is forecast. The page evaluates no formula: it looks up the targets that the
// library has forecast, and asks for any other. The link has "target=ranks=4096" for each parameter.
import { range } from "../base/arrays";
import { type Child, html, keys } from "../base/dom";
import * as format from "../base/format";
import { adjust, type Changes, getAll, getAllNamed, live, set } from "../base/state";
import { type Numbers, numbers } from "../data";
import { field } from "../widgets/controls";
import type { KernelData, ResultData } from "./data";

/** A value for each parameter. */
export type Target = number[];

export const PARTS = ["value", "low", "high", "measured", "margin"] as const;
const LARGEST_TARGET = 1e30;

/** As people type it: "100,000", "100 000" or "1e5". */
function readValue(text: string): number | undefined {
  const digits = text.trim().replace(/(?<=\d)[, _](?=\d{3}(?!\d))/g, "");
  const value = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
  return value <= LARGEST_TARGET ? value : undefined;
}

function readPair(text: string): [string, number] | undefined {
  const end = text.lastIndexOf("=");
  const value = readValue(text.slice(end + 1));
  return end > 0 && value !== undefined ? [text.slice(0, end), value] : undefined;
}

/** What the link says, for a question to which the parameters are not known yet. */
export function linkedTarget(): [string, number][] {
  return getAll("target")
    .map(readPair)
    .filter((pair) => pair !== undefined);
}

/** With all its digits, which format.number would round. */
function exactly(value: number): string {
  return Number.isInteger(value) && value < 1e15 ? format.number(value) : String(value);
}

export class Forecasts {
  readonly kernels: Map<number, KernelData & { row: number }>; // by node
  readonly totals: Numbers;
  private readonly coordinates: Numbers[]; // by parameter, then by target
  private readonly values: Numbers;

  constructor(readonly result: ResultData) {
    this.kernels = new Map(result.kernels.map((kernel, row) => [kernel.node, { ...kernel, row }]));
    this.totals = numbers(result.totals);
    this.coordinates = result.parameters.map(({ targets }) => numbers(targets));
    this.values = numbers(result.forecasts);
  }

  target(index: number): Target {
    return this.coordinates.map((values) => values[index]);
  }

  /** The indices of the targets that differ from `at` in parameter `k` at most, in its order. */
  line(at: Target, k: number): number[] {
    const isOnLine = (index: number) =>
      this.coordinates.every((values, other) => other === k || values[index] === at[other]);
    return range(this.totals.length)
      .filter(isOnLine)
      .sort((a, b) => this.coordinates[k][a] - this.coordinates[k][b]);
  }

  indexOf(at: Target): number | undefined {
    return this.line(at, 0).find((index) => this.coordinates[0][index] === at[0]);
  }

  /** NaN if the region has no such number. */
  get(node: number, index: number, part: (typeof PARTS)[number] = "value"): number {
    const row = this.kernels.get(node)?.row ?? NaN;
    const place = (row * this.totals.length + index) * PARTS.length + PARTS.indexOf(part);
    return Number.isNaN(row) ? NaN : this.values[place];
  }

  /** As with --predict, a parameter that the link leaves out is at its largest value. */
  chosen(): Target {
    const { parameters } = this.result;
    const read = (text: string) => {
      const pair = readPair(text);
      return parameters.some(({ name }) => name === pair?.[0]) ? pair : undefined;
    };
    const given = new Map(getAllNamed("target", "target", read));
    return given.size > 0
      ? parameters.map(({ name, largest }) => given.get(name) ?? largest)
      : this.target(0);
  }

  pairs(at: Target): [string, number][] {
    return this.result.parameters.map(({ name }, k) => [name, at[k]]);
  }

  /** "ranks=4096", "size=50" */
  words(at: Target): string[] {
    return this.pairs(at).map(([name, value]) => `${name}=${value}`);
  }

  label(at: Target): string {
    return this.pairs(at)
      .map(([name, value]) => `${name}=${exactly(value)}`)
      .join(", ");
  }
}

/** A field for any value of one parameter, and a slider over powers of two. Both outlast a change
 * of the target, so that they keep the focus and the pointer. */
export function targetControl(forecasts: Forecasts, k: number): Child {
  const { name, largest } = forecasts.result.parameters[k];
  const steps = forecasts
    .line(forecasts.target(0), k)
    .map((index) => forecasts.target(index)[k])
    .filter((value) => value >= largest);
  const changes = (value: number): Changes => ({
    target: forecasts.words(forecasts.chosen().with(k, value)),
  });
  const onchange = () => {
    const value = readValue(box.value);
    box.setCustomValidity(value === undefined ? "Type a number from 0 to 1e30." : "");
    if (value === undefined) box.reportValidity();
    else set(changes(value));
  };
  const box = html("input", {
    type: "text",
    id: `target.${k}`,
    inputmode: "decimal",
    onchange,
    onkeydown: keys({ Enter: onchange }),
  });
  const slider = html("input", {
    type: "range",
    id: `slider.${k}`,
    max: steps.length - 1,
    "aria-label": `Steps of ${name}`,
    oninput: () => adjust(changes(steps[slider.valueAsNumber])),
  });
  const follow = () => {
    const value = forecasts.chosen()[k];
    box.value = exactly(value);
    box.setCustomValidity("");
    slider.value = String(
      Math.max(
        steps.findLastIndex((step) => step <= value),
        0,
      ),
    );
    slider.setAttribute("aria-valuetext", box.value);
    return null;
  };
  return field(`Target ${name}`, html("div", { class: "slider" }, box, slider, live(follow)));
}
