// What a row did, as the regions' shares of cells; see src/report/trace/cells.h.
import type { RowData } from "./data";
import { Packed } from "./packed";
import { countWhile } from "./bisect";

const FULL_SHARE = 16383;

export type Window = [from: number, to: number]; // in ticks

/** Runs of equal cells, in the order of time. */
export class Cells {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly firsts = [0]; // of each run, among the regions and shares
  readonly regions: number[] = [];
  readonly shares: number[] = []; // times the row's tracks

  constructor({ cells, grain, count }: RowData, [from, to]: Window) {
    const packed = new Packed(cells);
    for (let cell = 0; packed.hasMore(); this.firsts.push(this.regions.length)) {
      cell += packed.number();
      this.starts.push(from + cell * grain);
      cell += packed.number();
      this.ends.push(Math.min(from + cell * grain, to));
      for (let left = packed.number(); left > 0; left--) {
        this.regions.push(packed.number());
        this.shares.push(count * (1 - packed.number() / FULL_SHARE));
      }
    }
  }
}

/** The regions that occur in a column, and for any region the mean number of tracks in it. */
export interface Mix {
  regions: number[];
  tracks: Float64Array;
}

/** Gives `visit` the mix of each of `columns` equal parts of the window. A cell that is cut counts
 * in proportion. */
export function sweep(
  rows: Cells[],
  [from, to]: Window,
  columns: number,
  regionCount: number,
  visit: (column: number, mix: Mix) => void,
): void {
  const width = (to - from) / columns;
  const next = rows.map((row) => countWhile(row.ends, (end) => end <= from));
  const mix: Mix = { regions: [], tracks: new Float64Array(regionCount) };
  for (let column = 0; column < columns; column++) {
    const left = from + column * width;
    const right = from + (column + 1) * width;
    for (let r = 0; r < rows.length; r++) {
      const { starts, ends, firsts, regions, shares } = rows[r];
      for (let run = next[r]; run < starts.length && starts[run] < right; run++) {
        const part = (Math.min(ends[run], right) - Math.max(starts[run], left)) / width;
        for (let i = firsts[run]; i < firsts[run + 1]; i++) {
          if (part * shares[i] <= 0) continue;
          if (mix.tracks[regions[i]] === 0) mix.regions.push(regions[i]);
          mix.tracks[regions[i]] += part * shares[i];
        }
        if (ends[run] <= right) next[r] = run + 1;
      }
    }
    visit(column, mix);
    for (let region; (region = mix.regions.pop()) !== undefined;) mix.tracks[region] = 0;
  }
}

/** The mean number of tracks in each region that occurs in the window. */
export function mixOf(rows: Cells[], window: Window, regionCount: number): Map<number, number> {
  const found = new Map<number, number>();
  sweep(rows, window, 1, regionCount, (_, { regions, tracks }) => {
    for (const region of regions) found.set(region, tracks[region]);
  });
  return found;
}
