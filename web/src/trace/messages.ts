// The ends of messages in a scene; see src/report/trace/messages.c.
import type { Call } from "./calls";
import type { SceneData } from "./data";
import { Packed } from "./packed";

const KINDS = ["send", "receive", "collective"] as const;

/** A time on a track, with the start and the region of the call that it lies in. */
export interface Moment {
  track: number;
  time: number;
  start: number;
  region: number;
}

export interface End {
  kind: (typeof KINDS)[number];
  peer?: number; // a rank; of a collective, its root
  tag?: number;
  bytes: number;
  ranks: number; // of a collective or a broadcast
  first: Moment; // where it is started
  last: Moment; // where it is completed
  other?: Moment; // where the message is received, or sent
  hasOtherInScene: boolean;
}

export interface Arrow {
  sent: Moment;
  received: Moment;
}

export function unpackEnds({ messages, from }: SceneData): End[] {
  const packed = new Packed(messages);
  const moment = (track: number, before: number): Moment => {
    const time = before + packed.signed();
    return { track, time, start: time - packed.number(), region: packed.number() };
  };
  const ends: End[] = [];
  while (packed.hasMore()) {
    const track = packed.number();
    const kind = KINDS[packed.number()];
    const [peer, tag] = [packed.optional(), packed.optional()];
    const [bytes, ranks] = [packed.number(), packed.number()];
    const otherTrack = packed.optional();
    const hasOtherInScene = packed.number() > 0;
    const first = moment(track, ends.at(-1)?.first.time ?? from);
    const last = moment(track, first.time);
    const other = otherTrack === undefined ? undefined : moment(otherTrack, first.time);
    ends.push({ kind, peer, tag, bytes, ranks, first, last, other, hasOtherInScene });
  }
  return ends;
}

export function isIn({ track, start, region }: Moment, call: Call): boolean {
  return start === call.start && track === call.track && region === call.region;
}

/** Those that a call starts or completes, in the order of their starts. */
export function endsOf(ends: End[], call: Call): End[] {
  return ends
    .filter(({ first, last }) => isIn(first, call) || isIn(last, call))
    .sort((a, b) => a.first.time - b.first.time);
}

export function arrowOf({ kind, first, last, other }: End): Arrow[] {
  if (!other) return [];
  return [kind === "send" ? { sent: first, received: other } : { sent: other, received: last }];
}

/** One for each message whose two ends are known. */
export function arrowsOf(ends: End[]): Arrow[] {
  return ends.filter((end) => end.kind === "receive" || !end.hasOtherInScene).flatMap(arrowOf);
}
