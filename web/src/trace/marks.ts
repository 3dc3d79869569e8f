// What is drawn around and over the timeline's pixels: axes, names, messages and choices.
import { scaleLinear } from "d3-scale";
import { clamp } from "../base/arrays";
import { inkOn } from "../base/colours";
import { type Child, svg } from "../base/dom";
import * as format from "../base/format";
import { fit, widthOf } from "../base/text";
import { FAINT, SOFT } from "../widgets/axes";
import { type Call, callAt } from "./calls";
import type { Place } from "./canvas";
import type { Window } from "./cells";
import type { Mark } from "./choices";
import { barOf, LANE, type Layout, lineOf } from "./layout";
import { type Arrow, isIn, type Moment } from "./messages";
import type { Label } from "./paint";
import type { Trace } from "./trace";

export const AXIS_HEIGHT = 38;

/** A layout, and where its window is in the picture. */
export interface Frame {
  trace: Trace;
  window: Window;
  layout: Layout;
  place: Place;
}

/** From the left end of the axis. */
function xOf({ window: [from, to], place }: Frame, time: number): number {
  return ((time - from) / (to - from)) * place.width;
}

/** Far into a trace, the ticks count from a round time, which keeps them short. */
export function timeAxis({ trace, window, place }: Frame): Child {
  const [from, to] = window.map((ticks) => trace.seconds(ticks));
  const round = 10 ** Math.ceil(Math.log10(to - from));
  const base = from > 10 * (to - from) ? Math.floor(from / round) * round : 0;
  const x = scaleLinear([from - base, to - base], [place.x, place.x + place.width]);
  const since = base > 0 ? trace.instant(base * trace.data.ticksPerSecond) : "the first event";
  const ticks = x.ticks(place.width / 110).map((tick) => {
    const text = (base > 0 ? "+" : "") + format.amount(tick, "s");
    const half = widthOf(text) / 2;
    const middle = clamp(x(tick), half, place.x + place.width - half);
    return [
      svg("line", {
        x1: x(tick),
        x2: x(tick),
        y1: place.y - 5,
        y2: place.y + place.height,
        ...FAINT,
      }),
      svg("text", { x: middle, y: place.y - 9, "text-anchor": "middle", ...SOFT }, text),
    ];
  });
  return [svg("text", { x: place.x, y: 11 }, `Time since ${since}`), ticks];
}

export function lineLabels({ trace, layout, place }: Frame): Child {
  let free = -Infinity;
  const labels = layout.lines.map(({ first, last, top, height }) => {
    const y = place.y + top + (layout.isStacked ? LANE : height) / 2 + 4;
    if (y < free) return false;
    free = y + 15;
    const text = fit(trace.tracks.label(first, last), place.x - 8);
    return svg("text", { x: place.x - 8, y, "text-anchor": "end", ...SOFT }, text);
  });
  return [svg("text", { x: place.x - 8, y: 11, "text-anchor": "end" }, "Rank"), labels];
}

/** A name loses its namespaces before its end, since those are the same for many. */
function shortName(name: string, pixels: number): string {
  let text = name.replace(/^void /, "").slice(0, 400);
  while (widthOf(text) > pixels && /^\w+::.*::/.test(text.split(/[<(]/)[0]))
    text = text.replace(/^\w+::/, "");
  return fit(text.slice(0, pixels / 2), pixels);
}

export function barLabels({ trace }: Frame, labels: Label[]): Child {
  return labels.map(({ region, x, y, width }) => {
    const { name, colour } = trace.regions[region];
    const look = { x: x + 4, y: y + 4, fill: inkOn(colour) };
    return svg("text", look, shortName(name, width - 7));
  });
}

function yOf({ layout }: Frame, moment: Moment): number | undefined {
  const line = lineOf(layout, moment.track);
  if (!line) return undefined;
  const calls = line.lanes > 0 ? line.rows[0].calls : [];
  const [top, height] = barOf(
    line,
    callAt(calls, moment.start, (call) => isIn(moment, call)),
  );
  return top + height / 2;
}

/** Of those between tracks that are shown. A message arrives at the dot. */
export function messageLines(frame: Frame, arrows: Arrow[], isStrong: boolean): Child {
  const marks = arrows.map(({ sent, received }) => {
    const [y1, y2] = [yOf(frame, sent), yOf(frame, received)];
    if (y1 === undefined || y2 === undefined) return false;
    // Browsers misplace a line whose ends are millions of pixels away, so it is cut.
    const [from, to] = [xOf(frame, sent.time), xOf(frame, received.time)];
    const [x1, x2] = [from, to].map((x) => clamp(x, -10, frame.place.width + 10));
    const yAt = (x: number) => y1 + ((y2 - y1) * (x - from)) / (to - from);
    const ends = { x1, x2, y1: x1 === from ? y1 : yAt(x1), y2: x2 === to ? y2 : yAt(x2) };
    return (
      (x1 !== x2 || x1 === from) && [
        svg("line", { ...ends, stroke: "currentColor" }),
        svg("circle", { cx: x2, cy: y2, r: isStrong ? 3 : 2 }),
      ]
    );
  });
  const look = isStrong ? { "stroke-width": 1.8 } : { opacity: 0.55 };
  return svg("g", { class: isStrong ? "chosen-messages" : "messages", ...look }, marks);
}

function extent(frame: Frame, window: Window): { x: number; width: number } {
  const [left, right] = window.map((time) => clamp(xOf(frame, time), -10, frame.place.width + 10));
  return { x: left, width: Math.max(right - left, 2) };
}

export function outline(frame: Frame, call: Call): Child {
  const line = lineOf(frame.layout, call.track);
  if (!line) return false;
  const [y, height] = barOf(line, call);
  const look = { class: "chosen-call", fill: "none", stroke: "currentColor", "stroke-width": 2 };
  return svg("rect", { ...extent(frame, [call.start, call.end]), y, height, ...look });
}

/** Dashes at both ends across all lines, and a veil over the time outside. */
export function markedTime(frame: Frame, { window }: Mark): Child {
  const { x, width } = extent(frame, window);
  const { height } = frame.place;
  const veil = { height, opacity: 0.35, style: "fill:var(--paper,#fff)" };
  const dashes = { y2: height, stroke: "currentColor", "stroke-dasharray": "4 3" };
  const isInView = window[0] <= frame.window[1] && window[1] >= frame.window[0];
  return (
    isInView && [
      svg("rect", { width: Math.max(x, 0), ...veil }),
      svg("rect", { x: x + width, width: frame.place.width, ...veil }),
      [x, x + width].map((at) => svg("line", { x1: at, x2: at, ...dashes })),
    ]
  );
}
