// Where each line of the timeline is, and how many lanes of calls it has.
import { clamp } from "../base/arrays";
import { get } from "../base/state";
import type { Call } from "./calls";
import { LAYOUT } from "./choices";
import type { Row } from "./scene";
import type { Trace } from "./trace";
import type { Line, View } from "./view";

export const LANE = 17; // pixels
const GAP = 7;
const [MAX_STACKS, MAX_LANES] = [64, 256];
const [USUAL_STACKS, USUAL_LANES] = [16, 64];

export interface Placed extends Line {
  top: number;
  height: number;
  lanes: number; // 0 if it shows only the innermost calls
}

export interface Layout {
  lines: Placed[];
  height: number;
  canStack: boolean;
  isStacked: boolean;
}

/** The most lanes that each track has needed. They never shrink, so that lines stay in place. */
const deepest = new Map<number, number>();

/** Short calls that a row lacks take one more. */
function lanesOf(row: Row): number {
  const { first } = row.data;
  const lanes = Math.max(deepest.get(first) ?? 1, row.depth + Number(!row.hasAllCalls));
  deepest.set(first, lanes);
  return lanes;
}

/** Stacks are usual for a few tracks that are not too deep. That is judged by the scene of the
 * whole trace, so that it is the same at every zoom. */
export function layOut({ whole }: Trace, { lines }: View): Layout {
  const canStack =
    lines.length <= MAX_STACKS &&
    lines.every((line) => line.tracks === 1 && line.rows[0].data.calls);
  const isUsual = () =>
    lines.length === 1 ||
    (lines.length <= USUAL_STACKS &&
      lines.reduce((sum, { first }) => sum + (whole.rowOf(first)?.depth ?? 0), 0) <= USUAL_LANES);
  const isStacked = canStack && (get(LAYOUT) ?? (isUsual() && "stacks")) === "stacks";
  const pitch = clamp(Math.floor(512 / lines.length), 4, 30);
  const gap = isStacked ? GAP : pitch > 12 ? 3 : pitch > 6 ? 1 : 0;
  let top = 0;
  const placed = lines.map((line) => {
    const most = Math.floor(MAX_LANES / lines.length);
    const lanes = isStacked ? Math.min(lanesOf(line.rows[0]), most) : 0;
    const height = isStacked ? lanes * LANE : pitch - gap;
    top += height + gap;
    return { ...line, top: top - height - gap, height, lanes };
  });
  return { lines: placed, height: top - gap, canStack, isStacked };
}

/** The top and the height of a call's bar. Calls that are too deep share the last lane. */
export function barOf(line: Placed, call?: Call): [top: number, height: number] {
  if (!call || line.lanes === 0) return [line.top, line.height];
  return [line.top + Math.min(call.lane, line.lanes - 1) * LANE, LANE - 1];
}

export function lineOf({ lines }: Layout, track: number): Placed | undefined {
  const has = ({ data }: Row) => data.first <= track && track < data.first + data.count;
  return lines.find(({ rows }) => rows.some(has));
}
