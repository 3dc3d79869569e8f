// The scene for the reader's window and tracks. A file has one scene for all. A served page asks for
// each, and until that has come, stretches one that it has.
import { isServed, newestOnly } from "../base/ask";
import { refresh, waitFor } from "../base/state";
import { numbers } from "../data";
import { mixOf, type Window } from "./cells";
import { chosenTracks, chosenWindow } from "./choices";
import type { SceneData } from "./data";
import { type Row, Scene } from "./scene";
import type { Trace } from "./trace";
import { rangesOf } from "./tracks";

const MAX_LINES = 128;
const REMEMBERED_SCENES = 12;
const PATIENCE_MS = 150;
const ARRIVAL = "scene"; // no key of the state, but parts depend on it as on one

/** One line of the picture: a row of the scene, or several where there are too many. */
export interface Line {
  first: number; // its first and its last track
  last: number;
  tracks: number;
  rows: Row[];
}

export interface View {
  window: Window;
  scene: Scene;
  lines: Line[];
  tracks: number; // in the lines
  isWider: boolean; // the lines also have tracks that were not chosen
  isPending: boolean; // the scene stands in for one that has been asked for
  isDue?: boolean; // that may come so soon that it is not worth drawing this one
  failure?: string;
}

export interface SceneQuestion {
  from: number;
  to: number;
  tracks: number[];
  columns: number;
}

function linesOf(rows: Row[], tracks: number): Line[] {
  const least = rows.length > MAX_LINES ? Math.ceil(tracks / MAX_LINES) : 1;
  const lines: Line[] = [];
  for (const row of rows) {
    const { first, count } = row.data;
    if ((lines.at(-1)?.tracks ?? least) >= least)
      lines.push({ first, last: first, tracks: 0, rows: [] });
    const line = lines[lines.length - 1];
    line.last = first + count - 1;
    line.tracks += count;
    line.rows.push(row);
  }
  return lines;
}

function viewOf(scene: Scene, window: Window, chosen: number[]): View {
  let next = 0;
  const rows = scene.rows.filter(({ data }) => {
    while (chosen[next] < data.first) next++;
    return chosen[next] < data.first + data.count;
  });
  const tracks = rows.reduce((sum, { data }) => sum + data.count, 0);
  const lines = linesOf(rows, tracks);
  return { window, scene, lines, tracks, isWider: tracks > chosen.length, isPending: false };
}

export class Viewer {
  private readonly scenes = new Map<string, Scene>(); // by their questions, the oldest first
  private readonly request: (question: SceneQuestion) => void;
  private asked = "";
  private failure?: string;
  private patience = 0; // a timer, while an answer is due

  constructor(readonly trace: Trace) {
    const keep = (data: SceneData, question: SceneQuestion) => {
      this.scenes.set(JSON.stringify(question), new Scene(data));
      for (const old of [...this.scenes.keys()].slice(0, -REMEMBERED_SCENES))
        this.scenes.delete(old);
      this.show();
    };
    this.request = newestOnly("scene", keep, (message) => this.show(message));
  }

  private show(failure?: string): void {
    clearTimeout(this.patience);
    this.patience = 0;
    this.failure = failure;
    refresh([ARRIVAL]);
  }

  /** For a part that is `live`. With `waits`, that stays as it is while the scene is pending. */
  view(waits = false): View {
    const { whole, tracks } = this.trace;
    const [window, chosen] = [chosenWindow(this.trace), chosenTracks(this.trace)];
    const isWhole = chosen.length === tracks.all.length && window.join() === whole.window.join();
    if (!isServed() || isWhole) return viewOf(whole, window, chosen);

    const [from, to] = window;
    const question = { from, to, tracks: rangesOf(chosen), columns: Math.max(innerWidth, 600) };
    const key = JSON.stringify(question);
    const scene = this.scenes.get(key);
    if (!scene && key !== this.asked) {
      this.failure = undefined;
      this.patience ||= setTimeout(() => this.show(), PATIENCE_MS);
      this.request(question);
    }
    this.asked = key;
    waitFor(ARRIVAL, waits && !scene);
    if (scene) return viewOf(scene, window, chosen);
    const pending = { isPending: true, isDue: this.patience > 0, failure: this.failure };
    return { ...this.standIn(window, chosen), ...pending };
  }

  /** The newest scene that has these tracks and half of the window, or else the one of all. */
  private standIn(window: Window, chosen: number[]): View {
    for (const scene of [...this.scenes.values()].reverse()) {
      const shared = Math.min(window[1], scene.window[1]) - Math.max(window[0], scene.window[0]);
      const view = viewOf(scene, window, chosen);
      if (view.tracks === chosen.length && 2 * shared >= window[1] - window[0] - 1) return view;
    }
    return viewOf(this.trace.whole, window, chosen);
  }
}

function isWholeScene({ window, scene }: View): boolean {
  return window.join() === scene.window.join();
}

/** The seconds of each region in some rows, summed over their tracks. */
export function secondsIn(trace: Trace, view: View, rows: Row[]): Map<number, number> {
  const { window, scene } = view;
  if (isWholeScene(view) && rows.length === scene.rows.length)
    return new Map([...numbers(scene.data.seconds).entries()].filter(([, time]) => time > 0));
  if (isWholeScene(view)) {
    const sums = new Map<number, number>();
    for (const [region, seconds] of rows.flatMap((row) => row.sums()))
      sums.set(region, (sums.get(region) ?? 0) + seconds);
    return sums;
  }
  const length = trace.seconds(window[1] - window[0]);
  const cells = rows.map((row) => row.cells);
  const mix = [...mixOf(cells, window, trace.regions.length)];
  return new Map(mix.map(([region, tracks]) => [region, tracks * length]));
}

/** The widest cells from which `secondsIn` estimates, or 0 if it is exact. */
export function estimatedFrom(view: View): number {
  const grains = view.lines.flatMap(({ rows }) => rows.map(({ data }) => data.grain));
  const widest = Math.max(...grains);
  return isWholeScene(view) || widest === 1 ? 0 : widest;
}

export function rowsOf({ lines }: View): Row[] {
  return lines.flatMap(({ rows }) => rows);
}

export function haveMessages(view: View): boolean {
  return rowsOf(view).every(({ data }) => data.calls?.haveMessages);
}
