// What the reader has chosen in the timeline, as the page's state has it:
//
//   start, end   the window, in seconds
//   ranks        a list of tracks, or "all"
//   call         "TRACK SECONDS NAME": the call of that name that runs then
//   mark         "TRACK FROM TO", or for a wait "TRACK FROM TO LATE_TRACK". Without a window or
//                ranks of their own, those follow the mark
import { anyValues, type Keys } from "../base/links";
import { type Changes, get, getNamed } from "../base/state";
import type { Window } from "./cells";
import type { Trace } from "./trace";

/** The key of the regions that the timeline and its profiles leave out. */
export const HIDDEN = "hide";
export const SEARCH = "calls.find";
export const LAYOUT = "rows";

/** With more tracks, going to one of them hides the others. */
const FEW_TRACKS = 16;

export const NO_CHOICES: Changes = Object.fromEntries(
  ["start", "end", "ranks", "call", "mark", HIDDEN, SEARCH].map((key) => [key, undefined]),
);

export const KEYS: Keys = {
  ...anyValues(...Object.keys(NO_CHOICES)),
  [LAYOUT]: ["stacks", "innermost"],
  analyse: ["yes"],
  of: ["run", "window"],
};

export interface Mark {
  track: number;
  window: Window;
  late?: number;
}

export interface Pick {
  track: number;
  time: number;
  region?: number;
}

function overlaps({ whole }: Trace, [from, to]: Window): boolean {
  return from <= to && from <= whole.window[1] && to >= whole.window[0];
}

export function chosenMark(trace: Trace): Mark | undefined {
  return getNamed("mark", "place in the trace", (text) => {
    const [id, from, to, lateId = ""] = text.split(" ");
    const [track, late] = [id, lateId].map((one) => trace.tracks.named(one)?.[0]);
    const window: Window = [trace.ticks(from), trace.ticks(to)];
    return track !== undefined && overlaps(trace, window) ? { track, window, late } : undefined;
  });
}

export function chosenCall(trace: Trace): Pick | undefined {
  return getNamed("call", "call", (text) => {
    const [id, seconds, ...words] = text.split(" ");
    const [track, time, name] = [
      trace.tracks.named(id)?.[0],
      trace.ticks(seconds),
      words.join(" "),
    ];
    if (track === undefined || !Number.isFinite(time)) return undefined;
    const region = trace.regions.findIndex((one) => one.name === name);
    return region >= 0 ? { track, time, region } : name ? undefined : { track, time };
  });
}

/** At first all of the trace, unless most of it is MPI's start and end. */
export function chosenWindow(trace: Trace): Window {
  const [{ core }, whole] = [trace.data, trace.whole.window];
  const end = trace.ticks(get("end"));
  const given = getNamed("start", "window that starts at", (start): Window | undefined => {
    const window: Window = [trace.ticks(start), end];
    return overlaps(trace, window) ? window : undefined;
  });
  if (given) return trace.within(given);
  getNamed("end", "window that ends at", () => undefined); // an end is of no use by itself
  const mark = chosenMark(trace);
  if (mark) return trace.around(mark.window);
  return 2 * (core[1] - core[0]) < whole[1] - whole[0] ? trace.within(core) : whole;
}

export function chosenTracks(trace: Trace): number[] {
  const { tracks } = trace;
  const given = getNamed("ranks", "rank", (list) =>
    list === "all" ? tracks.all : tracks.named(list),
  );
  const mark = tracks.all.length > FEW_TRACKS && !given && chosenMark(trace);
  if (!mark) return given ?? tracks.all;
  return [...new Set([mark.track, mark.late ?? mark.track])].sort((a, b) => a - b);
}

export function windowChanges(trace: Trace, window: Window): Changes {
  const [start, end] = trace.within(window).map((ticks) => trace.seconds(ticks));
  return { start, end };
}

export function callChanges(trace: Trace, { track, time, region }: Pick): Changes {
  const name = region === undefined || region === trace.other ? [] : trace.regions[region].name;
  return { call: [trace.tracks.id(track), trace.seconds(time), name].flat().join(" ") };
}

/** Chooses a call, and brings `window` and its track into view. `beside` may stay in view too. */
export function goToChanges(trace: Trace, pick: Pick, window: Window, beside?: number): Changes {
  const shown = chosenTracks(trace);
  const isShown = shown.length <= FEW_TRACKS && shown.includes(pick.track);
  const wanted = new Set([beside ?? pick.track, pick.track]);
  const ranks = isShown
    ? get("ranks")
    : trace.tracks.all.length <= FEW_TRACKS
      ? undefined
      : [...wanted].map((track) => trace.tracks.id(track)).join();
  return { ...callChanges(trace, pick), ...windowChanges(trace, window), ranks };
}
