// What each row of a trace did, in bins of many widths; see src/report/trace/bins.c.
// Any window is drawn by summing the bins, of which one that is cut counts in proportion.
import { clamp } from "../base/arrays";
import { bytes, type RowData, type TraceData } from "../data";

const FULL_SHARE = 16383;

export type Window = [from: number, to: number]; // in seconds

/** One row's pieces, by their start. Each says what share of some time a region took. */
export class Row {
  private readonly starts: Float64Array;
  private readonly ends: Float64Array;
  private readonly regions: Uint8Array;
  private readonly shares: Float32Array;

  constructor(data: RowData, start: number) {
    const packed = bytes(data.pieces);
    let at = 0;
    const next = () => {
      let [value, weight] = [0, 1];
      for (; packed[at] >= 128; weight *= 128) value += (packed[at++] - 128) * weight;
      return value + packed[at++] * weight;
    };
    this.starts = new Float64Array(data.count);
    this.ends = new Float64Array(data.count);
    this.regions = new Uint8Array(data.count);
    this.shares = new Float32Array(data.count);
    for (let i = 0, cell = 0; i < data.count; i++) {
      cell += next();
      this.starts[i] = start + cell * data.grain;
      this.ends[i] = start + (cell + next()) * data.grain;
      this.regions[i] = next();
      this.shares[i] = 1 - next() / FULL_SHARE;
    }
  }

  /** Adds to `out`, column by column, the share of it that each of `regions` took, times `weight`. */
  addTo(out: Float64Array, [from, to]: Window, regions: number, weight: number): void {
    const { starts, ends } = this;
    const columns = out.length / regions;
    const perSecond = columns / (to - from);
    for (let i = 0; i < starts.length && starts[i] < to; i++) {
      if (ends[i] <= from) continue;
      const left = Math.max((starts[i] - from) * perSecond, 0);
      const right = Math.min((ends[i] - from) * perSecond, columns);
      const share = weight * this.shares[i];
      for (let column = Math.floor(left); column < right; column++) {
        out[column * regions + this.regions[i]] +=
          share * (Math.min(column + 1, right) - Math.max(column, left));
      }
    }
  }
}

/** The nearest window of the same length that lies within the trace. */
export function within([from, to]: Window, { start, end }: TraceData): Window {
  const length = Math.max(to - from, end * 1e-10, 1e-12);
  if (length >= end - start) return [start, Math.max(end, start + 1e-12)];
  const first = clamp(from, start, end - length);
  return [first, first + length];
}
