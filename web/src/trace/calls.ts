// The calls of one track in a scene; see pack_call in src/report/trace/scene.c.
import type { CallsData } from "./data";
import { Packed } from "./packed";
import { countWhile } from "./bisect";

export interface Call {
  track: number;
  region: number;
  start: number;
  end: number;
  exclusive: number;
  lane: number; // its depth, or more where calls overlap without nesting
  caller?: Call;
  launch?: { thread: number; time: number };
}

/** Puts each call into the first free lane below the last call that holds all of it. */
function stackUp(calls: Call[]): void {
  const latest: Call[] = []; // of each lane
  const holds = (outer: Call, call: Call) => outer.end > call.start && outer.end >= call.end;
  let previous: Call | undefined;
  for (const call of calls) {
    let caller = previous;
    while (caller && !holds(caller, call)) caller = caller.caller;
    let lane = caller ? caller.lane + 1 : 0;
    while (lane < latest.length && latest[lane].end > call.start) lane++;
    call.caller = caller;
    call.lane = lane;
    previous = latest[lane] = call;
  }
}

/** By their starts, a caller before its callees. */
export function unpackCalls(data: CallsData, track: number, from: number): Call[] {
  const packed = new Packed(data.packed);
  const calls: Call[] = [];
  for (let end = from; packed.hasMore();) {
    end += packed.signed();
    const start = end - packed.number();
    const region = packed.number();
    const exclusive = end - start - packed.number();
    const thread = packed.optional();
    const launch = thread === undefined ? undefined : { thread, time: start - packed.signed() };
    calls.push({ track, region, start, end, exclusive, lane: 0, caller: undefined, launch });
  }
  // Of two with the same times, the caller ends last.
  calls.reverse().sort((a, b) => a.start - b.start || b.end - a.end);
  stackUp(calls);
  return calls;
}

/** The call at `time` that `fits`: one that starts then, or else the innermost. */
export function callAt(
  calls: Call[],
  time: number,
  fits: (call: Call) => boolean,
): Call | undefined {
  for (let i = countWhile(calls, ({ start }) => start <= time) - 1; i >= 0; i--) {
    const call = calls[i];
    if ((call.start === time || time < call.end) && fits(call)) return call;
  }
  return undefined;
}
