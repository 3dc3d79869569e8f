// What does not change while a trace is looked at: its regions, its tracks and its clock.
import { clamp } from "../base/arrays";
import { colourOf, GREY } from "../base/colours";
import * as format from "../base/format";
import type { Window } from "./cells";
import type { TraceData } from "./data";
import { Scene } from "./scene";
import { Tracks } from "./tracks";

const NARROWEST_TICKS = 4;

export interface Region {
  name: string;
  colour: string;
  isWork: boolean;
  calls: number;
  longest?: { track: number; start: number; end: number };
}

export class Trace {
  readonly tracks: Tracks;
  readonly regions: Region[];
  readonly other: number; // the region that stands for those too small to tell apart
  readonly stackOrder: Uint32Array; // of each region in a stack, where idleness is on top of work
  readonly whole: Scene;

  constructor(readonly data: TraceData) {
    this.tracks = new Tracks(data.tracks);
    this.regions = data.regions.map(([name, kind, calls, track, start, length]) => ({
      name,
      colour: colourOf(name),
      isWork: kind === "work",
      calls,
      longest: { track, start, end: start + length },
    }));
    this.other = this.regions.length;
    this.regions.push({ name: "other regions", colour: GREY, isWork: true, calls: NaN });
    const { length } = this.regions;
    this.stackOrder = Uint32Array.from(this.regions, ({ isWork }, i) => (isWork ? i : length + i));
    this.whole = new Scene(data.scene);
  }

  readonly workFirst = (a: number, b: number): number => this.stackOrder[a] - this.stackOrder[b];

  seconds(ticks: number): number {
    return ticks / this.data.ticksPerSecond;
  }

  ticks(seconds: string | undefined): number {
    return Math.round(Number(seconds) * this.data.ticksPerSecond);
  }

  duration(ticks: number): string {
    return format.amount(this.seconds(ticks), "s");
  }

  /** With all the digits that the clock has, as --from takes it. */
  instant(ticks: number): string {
    const digits = clamp(Math.ceil(Math.log10(this.data.ticksPerSecond)), 1, 9);
    const text = this.seconds(ticks).toFixed(digits);
    return `${text.replace(/\.?0+$/, "")} s`;
  }

  /** The nearest window of the same length that lies within the trace. */
  within([from, to]: Window): Window {
    const [start, end] = this.whole.window;
    const length = Math.max(Math.round(to - from), NARROWEST_TICKS);
    if (length >= end - start) return [start, end];
    const first = clamp(Math.round(from), start, end - length);
    return [first, first + length];
  }

  /** A window in which something takes the middle half. */
  around([from, to]: Window): Window {
    const margin = Math.max((to - from) / 2, NARROWEST_TICKS);
    return this.within([from - margin, to + margin]);
  }
}
