import { colourOf, GREY } from "../base/colours";
import type { Key } from "../base/download";
import { get } from "../base/state";
import { numbers, type TraceData } from "../data";
import { Row, type Window, within } from "./bins";

/** The key of the regions that the timeline and its profiles leave out. */
export const HIDDEN = "hide";

export class Trace {
  readonly rows: Row[];
  readonly keys: Key[]; // for each region

  constructor(readonly data: TraceData) {
    this.rows = data.rows.map((row) => new Row(row, data.start));
    this.keys = data.regions.map(({ name, isRest }) => ({
      label: name,
      colour: isRest ? GREY : colourOf(name),
    }));
  }

  core(): Window {
    const [from, to] = numbers(this.data.core);
    return [from, to];
  }

  /** At first all of the trace, unless most of it is MPI's start and end. */
  window(): Window {
    const core = this.core();
    const usual: Window =
      2 * (core[1] - core[0]) < this.data.end - this.data.start ? core : [0, Infinity];
    const [from, to] = [Number(get("start")), Number(get("end"))];
    return within(from < to ? [from, to] : usual, this.data);
  }
}
