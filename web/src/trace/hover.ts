// What lies under the pointer, and the box that tells of it.
import { largestFirst } from "../base/arrays";
import { isServed, newestOnly } from "../base/ask";
import * as format from "../base/format";
import { hideTip, showTip, type TipLine } from "../widgets/tip";
import { type Call, callAt } from "./calls";
import { mixOf, type Window } from "./cells";
import type { SceneData } from "./data";
import { LANE, type Placed } from "./layout";
import { type End, endsOf } from "./messages";
import { Scene } from "./scene";
import type { Trace } from "./trace";
import type { SceneQuestion } from "./view";
import { callFacts, messageFact } from "./words";

const MAX_LINES = 8;

/** One pixel of a line. `y` is from the line's top. */
export interface Spot {
  line: Placed;
  pixel: Window;
  y: number;
}

function mixAt(trace: Trace, { line, pixel }: Spot): Map<number, number> {
  const cells = line.rows.map((row) => row.cells);
  return mixOf(cells, pixel, trace.regions.length);
}

/** None where the scene lacks the calls that are drawn there. */
export function callUnder(trace: Trace, spot: Spot): Call | undefined {
  const { line, pixel } = spot;
  if (line.tracks > 1) return undefined;
  const [row] = line.rows;
  const [middle, width] = [(pixel[0] + pixel[1]) / 2, pixel[1] - pixel[0]];
  const lane = Math.floor(spot.y / LANE);
  const isInnermost = line.lanes === 0 || (lane === line.lanes - 1 && row.depth > line.lanes);
  const fits = (call: Call) =>
    call.lane === lane || (isInnermost && call.lane >= Math.min(lane, line.lanes));
  const isNear = ({ start, end }: Call) => start <= pixel[1] + width && end >= pixel[0] - width;
  const call = callAt(row.calls, middle, fits);
  if (row.hasAllCalls) return call ?? row.calls.findLast((one) => fits(one) && isNear(one));
  if (!call || !isInnermost) return call;
  const isLeaf = call.exclusive === call.end - call.start;
  return isLeaf || (mixAt(trace, spot).get(call.region) ?? 0) > 0.99 ? call : undefined;
}

export function questionAbout(
  { whole }: Trace,
  track: number,
  [start, end]: Window,
): SceneQuestion {
  const from = Math.min(Math.max(start, whole.window[0]), whole.window[1] - 1);
  const to = Math.max(Math.min(end, whole.window[1]), from + 1);
  return { from, to, tracks: [track, track + 1], columns: 1 };
}

function messageLines(ends: End[]): TipLine[] {
  const more = { label: "and", value: format.count(ends.length - MAX_LINES, "more message") };
  return [...ends.slice(0, MAX_LINES).map(messageFact), ...(ends.length > MAX_LINES ? [more] : [])];
}

export class Hover {
  private shown?: { call: Call; show: (ends: End[]) => void };
  private fetched?: { question: string; scene: Scene };
  private readonly request: (question: SceneQuestion) => void;

  constructor(private readonly trace: Trace) {
    const keep = (data: SceneData, question: SceneQuestion) => {
      this.fetched = { question: JSON.stringify(question), scene: new Scene(data) };
      this.shown?.show(endsOf(this.fetched.scene.ends, this.shown.call));
    };
    this.request = newestOnly("scene", keep, () => undefined); // the box has the rest already
  }

  hide(): void {
    this.shown = undefined;
    hideTip();
  }

  show(box: Element, [x, y]: number[], scene: Scene, spot: Spot): void {
    const { trace } = this;
    const call = callUnder(trace, spot);
    this.hide();
    if (!call) {
      const lines = this.mixLines(spot);
      const who = `Rank${spot.line.tracks > 1 ? "s" : ""} ${trace.tracks.label(spot.line.first, spot.line.last)}`;
      if (lines.length > 0)
        showTip(box, x, y, `${who} at ${trace.instant(spot.pixel[0])}: shares of the time`, lines);
      return;
    }
    const show = (ends: End[]) => {
      const lines = [...callFacts(trace, call), ...messageLines(ends)];
      showTip(box, x, y, trace.regions[call.region].name, lines);
    };
    const question = questionAbout(trace, call.track, [call.start, call.end]);
    const fetched = this.fetched?.question === JSON.stringify(question) && this.fetched.scene;
    this.shown = { call, show };
    show(endsOf((fetched || scene).ends, call));
    if (isServed() && !fetched && !scene.hasMessagesOf(call)) this.request(question);
  }

  /** None in an empty lane. */
  private mixLines(spot: Spot): TipLine[] {
    const { line } = spot;
    if (line.lanes > 0 && line.rows[0].hasAllCalls) return [];
    return largestFirst([...mixAt(this.trace, spot)], ([, tracks]) => tracks)
      .slice(0, MAX_LINES)
      .map(([region, tracks]) => ({
        label: this.trace.regions[region].name,
        colour: this.trace.regions[region].colour,
        value: format.share(tracks / line.tracks),
      }));
  }
}
