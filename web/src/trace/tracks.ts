// A trace's tracks, and the lists by which a reader or a link names them.
import { range } from "../base/arrays";
import { indices, type Numbers, numbers } from "../data";
import type { TraceData } from "./data";

const ITEM = /^(\d+)(?:\.(\d+))?(?:[-–](\d+)(?:\.(\d+))?)?(?::([1-9]\d*))?$/;

export class Tracks {
  readonly labels: string[];
  readonly ranks: Numbers;
  readonly threads: Numbers;
  readonly all: number[];
  /** What a track is called: "rank", "thread" if a rank has several, or "track" among streams. */
  readonly noun: string;

  constructor({ labels, ranks, threads, hasStreams }: TraceData["tracks"]) {
    this.labels = labels;
    this.ranks = numbers(ranks);
    this.threads = indices(threads);
    this.all = range(labels.length);
    const isOneEach = this.all.every((track) => this.threads[track] === 0);
    this.noun = isOneEach ? "rank" : hasStreams ? "track" : "thread";
  }

  /** "3" where ranks have one thread, and otherwise "3.1". */
  id(track: number): string {
    const rank = String(this.ranks[track]);
    return this.noun === "rank" ? rank : `${rank}.${this.threads[track]}`;
  }

  ids(first: number, last: number): string {
    return first === last ? this.id(first) : `${this.id(first)}-${this.id(last)}`;
  }

  label(first: number, last = first): string {
    return first === last ? this.labels[first] : this.ids(first, last).replace("-", "–");
  }

  /** As for --ranks, "0-3,8" or "0-63:8"; and "3.1" is a thread. None if an item names nothing. */
  named(list: string): number[] | undefined {
    const items = list.replace(/\s*([-–:])\s*/g, "$1").split(/[\s,]+/);
    const chosen = items.filter(Boolean).map((item) => this.item(item));
    if (chosen.length === 0 || chosen.some((tracks) => tracks.length === 0)) return undefined;
    return [...new Set(chosen.flat())].sort((a, b) => a - b);
  }

  private item(text: string): number[] {
    const match = ITEM.exec(text);
    if (!match) return [];
    const parts: (string | undefined)[] = match.slice(1);
    const first = [Number(parts[0]), Number(parts[1] ?? 0)];
    const [lastRank, lastThread] = parts[2] ? parts.slice(2) : parts;
    const last = [Number(lastRank), Number(lastThread ?? Infinity)];
    const compare = (track: number, [rank, thread]: number[]) =>
      this.ranks[track] - rank || this.threads[track] - thread;
    return this.all.filter(
      (track) =>
        compare(track, first) >= 0 &&
        compare(track, last) <= 0 &&
        (this.ranks[track] - first[0]) % Number(parts[4] ?? 1) === 0,
    );
  }
}

/** The first and one past the last of each run of neighbours. */
export function rangesOf(tracks: number[]): number[] {
  return tracks.flatMap((track, i) => [
    ...(tracks[i - 1] === track - 1 ? [] : [track]),
    ...(tracks[i + 1] === track + 1 ? [] : [track + 1]),
  ]);
}
