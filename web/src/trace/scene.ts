// Some tracks in some window, as src/report/trace/scene.h gives them. Each part is unpacked when it
// is first needed.
import { range } from "../base/arrays";
import { numbers } from "../data";
import { type Call, unpackCalls } from "./calls";
import { Cells, type Window } from "./cells";
import type { RowData, SceneData } from "./data";
import { type Arrow, arrowsOf, type End, unpackEnds } from "./messages";

export class Row {
  private unpackedCells?: Cells;
  private unpackedCalls?: Call[];
  private lanes?: number;

  constructor(
    readonly data: RowData,
    private readonly window: Window,
  ) {}

  get cells(): Cells {
    return (this.unpackedCells ??= new Cells(this.data, this.window));
  }

  get calls(): Call[] {
    const { calls, first } = this.data;
    return (this.unpackedCalls ??= calls ? unpackCalls(calls, first, this.window[0]) : []);
  }

  /** The lanes that its calls take. */
  get depth(): number {
    return (this.lanes ??= this.calls.reduce((most, { lane }) => Math.max(most, lane + 1), 0));
  }

  get hasAllCalls(): boolean {
    return this.data.calls?.shortest === 0;
  }

  /** The seconds of its largest regions, in the scene's whole window. */
  sums(): [region: number, seconds: number][] {
    const pairs = numbers(this.data.sums);
    return range(pairs.length / 2).map((i) => [pairs[2 * i], pairs[2 * i + 1]]);
  }
}

export class Scene {
  readonly window: Window;
  readonly rows: Row[];
  private unpackedEnds?: End[];
  private foundArrows?: Arrow[];

  constructor(readonly data: SceneData) {
    this.window = [data.from, data.to];
    this.rows = data.rows.map((row) => new Row(row, this.window));
  }

  get ends(): End[] {
    return (this.unpackedEnds ??= unpackEnds(this.data));
  }

  get arrows(): Arrow[] {
    return (this.foundArrows ??= arrowsOf(this.ends));
  }

  /** The row of this track alone. */
  rowOf(track: number): Row | undefined {
    return this.rows.find(({ data }) => data.first === track && data.count === 1);
  }

  /** Whether it has all the messages of a call. */
  hasMessagesOf({ track, start, end }: Call): boolean {
    const isWithin = start >= this.data.from && end <= this.data.to;
    return isWithin && !!this.rowOf(track)?.data.calls?.haveMessages;
  }
}
