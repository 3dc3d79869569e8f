import { colourOf, GREY } from "../base/colours";
import type { Key } from "../base/download";
import { get } from "../base/state";
import type { TraceData } from "../data";
import { Row, type Window, within } from "./bins";

/** The key of the regions that the timeline and its profiles leave out. */
export const HIDDEN = "hide";

export class Trace {
  readonly rows: Row[];
  readonly keys: Key[]; // for each region

  constructor(readonly data: TraceData) {
    this.rows = data.rows.map((row) => new Row(row));
    this.keys = data.regions.map(({ name, isRest }) => ({
      label: name,
      colour: isRest ? GREY : colourOf(name),
    }));
  }

  window(): Window {
    const [from, to] = [Number(get("start")), Number(get("end"))];
    return within(from < to ? [from, to] : [0, this.data.seconds], this.data.seconds);
  }
}
