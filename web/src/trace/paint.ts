// The timeline's pixels. Where a column holds several regions, they share its height.
import { rgb, type RGBColor } from "d3-color";
import { clamp } from "../base/arrays";
import type { Call } from "./calls";
import { type Mix, sweep, type Window } from "./cells";
import { barOf, LANE, type Layout, type Placed } from "./layout";
import type { Trace } from "./trace";

const FADED = 0.15;
const NONE = rgb(0, 0, 0, 0);
const [LEAST_LABEL_WIDTH, LEAST_LABEL_HEIGHT] = [28, 12];
const MAX_COLUMNS = 64 * 1024; // of all lines together; as many as a scene has cells

/** Many lines get columns that are wider than a pixel. Those are too low for labels. */
export function columnsFor(width: number, { lines, isStacked }: Layout): number {
  const isLow = !isStacked && lines[0].height < LEAST_LABEL_HEIGHT;
  return isLow ? Math.min(width, Math.floor(MAX_COLUMNS / lines.length)) : width;
}

/** By insertion, which for a few items is several times faster than `sort`. */
function sortSmall(items: number[], places: Uint32Array): void {
  for (let i = 1; i < items.length; i++) {
    const item = items[i];
    let at = i;
    for (; at > 0 && places[items[at - 1]] > places[item]; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

/** A bar that is wide enough for a name. */
export interface Label {
  region: number;
  x: number;
  y: number; // of its middle
  width: number;
}

export class Painter {
  readonly image: ImageData;
  readonly labels: Label[] = [];
  private readonly colours: (RGBColor | undefined)[] = [];

  /** Regions that a search has not `found` are faded. */
  constructor(
    private readonly trace: Trace,
    private readonly window: Window,
    [width, height]: number[],
    private readonly hidden: string[] = [],
    private readonly found?: Set<number>,
  ) {
    this.image = new ImageData(width, height);
  }

  private colour(region: number): RGBColor {
    const known = this.colours[region];
    if (known) return known;
    const { name, colour } = this.trace.regions[region];
    const opacity = this.hidden.includes(name) ? 0 : this.found?.has(region) === false ? FADED : 1;
    return (this.colours[region] = rgb(colour).copy({ opacity }));
  }

  private label(region: number, left: number, right: number, y: number): void {
    if (right - left >= LEAST_LABEL_WIDTH && this.colour(region).opacity === 1)
      this.labels.push({ region, x: left, y, width: right - left });
  }

  /** Fills a column from the bottom up, where `tracks` fill all of it. */
  private column(x: number, top: number, height: number, mix: Mix, tracks: number): void {
    const { data, width } = this.image;
    const { regions } = mix;
    sortSmall(regions, this.trace.stackOrder);
    let next = 0; // of the regions
    let left = 0; // the pixels of the one before, which has `colour`
    let colour = NONE;
    for (let y = top + height - 1; y >= top && (left > 0 || next < regions.length); y--) {
      let r = 0,
        g = 0,
        b = 0,
        alpha = 0;
      for (let room = 1; room > 1e-6 && (left > 0 || next < regions.length);) {
        if (left <= 0) {
          colour = this.colour(regions[next]);
          left = colour.opacity > 0 ? (height * mix.tracks[regions[next]]) / tracks : 0;
          next++;
        }
        const part = Math.min(left, room);
        const ink = part * colour.opacity;
        r += ink * colour.r;
        g += ink * colour.g;
        b += ink * colour.b;
        alpha += ink;
        left -= part;
        room -= part;
      }
      const at = 4 * (y * width + x);
      data[at] = r / alpha;
      data[at + 1] = g / alpha;
      data[at + 2] = b / alpha;
      data[at + 3] = 255 * alpha;
    }
  }

  private sweep({ rows }: Placed, visit: (x: number, mix: Mix) => void): void {
    const cells = rows.map((row) => row.cells);
    sweep(cells, this.window, this.image.width, this.trace.regions.length, visit);
  }

  private innermost(line: Placed): void {
    let run = { region: -1, left: 0 }; // of columns that one region fills
    const endRun = (x: number, region: number) => {
      if (run.region >= 0) this.label(run.region, run.left, x, line.top + line.height / 2);
      run = { region, left: x };
    };
    this.sweep(line, (x, mix) => {
      this.column(x, line.top, line.height, mix, line.tracks);
      if (line.height < LEAST_LABEL_HEIGHT) return;
      const region = mix.regions.find((one) => mix.tracks[one] > 0.9 * line.tracks) ?? -1;
      if (region !== run.region) endRun(x, region);
    });
    endRun(this.image.width, -1);
  }

  private x(time: number): number {
    const [from, to] = this.window;
    return ((time - from) / (to - from)) * this.image.width;
  }

  /** A wide bar leaves a gap, which parts it from the one before. */
  private bar(line: Placed, call: Call): void {
    const { data, width } = this.image;
    const [start, end] = [Math.round(this.x(call.start)), Math.round(this.x(call.end))];
    const left = clamp(start + Number(end - start > 3), 0, width - 1);
    const right = clamp(end, left + 1, width);
    const [top, height] = barOf(line, call);
    const { r, g, b, opacity } = this.colour(call.region);
    const pixel = (r | (g << 8) | (b << 16) | ((255 * opacity) << 24)) >>> 0;
    const pixels = new Uint32Array(data.buffer);
    for (let y = top; y < top + height; y++)
      pixels.fill(pixel, y * width + left, y * width + right);
    this.label(call.region, left, right, top + height / 2);
  }

  /** Calls that are too narrow or too deep for a bar, or that the row lacks, are mixed in the lane
   * below the bars. A narrow call with no other near it gets a bar of one pixel. */
  private stack(line: Placed): void {
    const [row] = line.rows;
    const { width } = this.image;
    const [from, to] = this.window;
    const calls = row.calls.filter(({ start, end }) => start <= to && end >= from);
    const columnAt = (x: number) => clamp(Math.floor(x), 0, width - 1);
    const lanes = row.depth > line.lanes ? line.lanes - 1 : line.lanes;
    const isWide = (call: Call) => this.x(call.end) - this.x(call.start) >= 1 && call.lane < lanes;
    const crowds = new Uint32Array(width).fill(row.hasAllCalls ? 0 : 2);
    const depths = new Uint32Array(width);
    const barRegions = Array.from({ length: width }, (): number[] => []);
    const blur = this.x(from + row.data.grain - 1); // so far may a cell carry a bar's region
    for (const call of calls) {
      const [left, right] = [this.x(call.start), this.x(call.end)];
      if (!isWide(call)) {
        for (let x = columnAt(left); x <= columnAt(right); x++)
          crowds[x] += 1 + Number(call.lane >= lanes);
        continue;
      }
      for (let x = columnAt(left + 0.5); x <= columnAt(right - 0.5); x++)
        depths[x] = Math.max(depths[x], call.lane + 1);
      if (call.exclusive > 0)
        for (let x = columnAt(left - blur); x <= columnAt(right + blur); x++)
          barRegions[x].push(call.region);
    }
    this.sweep(line, (x, mix) => {
      if (crowds[x] < 2 || depths[x] >= line.lanes) return;
      const regions = mix.regions.filter((region) => !barRegions[x].includes(region));
      this.column(x, line.top + depths[x] * LANE, LANE - 1, { ...mix, regions }, 1);
    });
    const standsOut = (call: Call) =>
      call.lane < lanes &&
      (crowds[columnAt(this.x(call.start))] < 2 || this.found?.has(call.region));
    for (const call of calls) if (isWide(call)) this.bar(line, call);
    for (const call of calls) if (!isWide(call) && standsOut(call)) this.bar(line, call);
  }

  paint(line: Placed): void {
    if (line.lanes > 0) this.stack(line);
    else this.innermost(line);
  }
}
