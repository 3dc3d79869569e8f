// The timeline's picture, and the strip above it that shows where in the trace that is. Their boxes
// outlast the changes that a gesture makes.
import { type Attributes, type Child, html, keys, onWidth, pointerIn, svg } from "../base/dom";
import { type Changes, get, getAll, live, peek, refresh, set, waitFor } from "../base/state";
import { widest } from "../base/text";
import { queryOf } from "../widgets/search";
import { type Call, callAt } from "./calls";
import { raster } from "./canvas";
import { sweep, type Window } from "./cells";
import * as choices from "./choices";
import { gestures, mover, type Surface } from "./gestures";
import { callUnder, Hover, type Spot } from "./hover";
import { layOut } from "./layout";
import * as marks from "./marks";
import { type Arrow, arrowOf, endsOf } from "./messages";
import { columnsFor, Painter } from "./paint";
import type { Scene } from "./scene";
import type { Trace } from "./trace";
import { haveMessages, rowsOf, type View, type Viewer } from "./view";

const MAX_ARROWS = 400;
const STRIP_HEIGHT = 26;

/** `draw` gives the height, which must not depend on the width, and then what to show. If it gives
 * nothing, the drawing stays as it is. */
function liveDrawing(
  attributes: Attributes & { id: string },
  draw: () => [height: number, content: (width: number) => Child] | undefined,
): HTMLElement {
  const resized = `${attributes.id}.width`;
  let width = 0;
  let drawn: Child;
  const build = () => {
    waitFor(resized, false);
    const [height, content] = draw() ?? [];
    const size = { width, height, "font-size": 12, fill: "currentColor" };
    if (content && width > 0) drawn = svg("svg", size, content(Math.max(width, 200)));
    else if (content) drawn = html("div", { style: `height:${height}px` });
    return drawn;
  };
  const box = html("div", { class: "drawing", ...attributes }, live(build));
  onWidth(box, (pixels) => {
    width = pixels;
    refresh([resized]);
  });
  return box;
}

function brusher(): [SVGElement, Surface["brush"]] {
  const rect = svg("rect", { height: "100%", opacity: 0.25 });
  const move = (from = 0, to = 0) => {
    rect.setAttribute("x", String(Math.min(from, to)));
    rect.setAttribute("width", String(Math.abs(to - from)));
  };
  return [rect, move];
}

/** The regions that the search box names, if it is in use. */
export function foundRegions({ regions, other }: Trace): number[] | undefined {
  const query = queryOf(choices.SEARCH);
  return query && [...regions.keys()].filter((i) => i < other && query.matches([regions[i].name]));
}

export function findCall(scene: Scene, { track, time, region }: choices.Pick): Call | undefined {
  const fits = (call: Call) => call.region === (region ?? call.region);
  return callAt(scene.rowOf(track)?.calls ?? [], time, fits);
}

/** The messages in the window. None if some are missing, or if there are too many to draw. */
export function arrowsIn(view: View): Arrow[] | undefined {
  if (!haveMessages(view)) return undefined;
  const [from, to] = view.window;
  const shown = new Set(rowsOf(view).map(({ data }) => data.first));
  const arrows = view.scene.arrows.filter(
    ({ sent, received }) =>
      sent.time <= to &&
      received.time >= from &&
      shown.has(sent.track) &&
      shown.has(received.track),
  );
  return arrows.length <= MAX_ARROWS ? arrows : undefined;
}

function contents(trace: Trace, view: View) {
  const layout = layOut(trace, view);
  const [hidden, found] = [getAll(choices.HIDDEN), foundRegions(trace)];
  const [mark, pick] = [choices.chosenMark(trace), choices.chosenCall(trace)];
  const call = pick && findCall(view.scene, pick);
  const frameOf = (width: number): marks.Frame => {
    const labels = layout.lines.map(({ first, last }) => trace.tracks.label(first, last));
    const x = Math.ceil(Math.min(widest(["Rank", ...labels]) + 10, width / 4));
    const place = { x, y: marks.AXIS_HEIGHT, width: width - x, height: layout.height };
    return { trace, window: view.window, layout, place };
  };
  const draw = (frame: marks.Frame): Child => {
    const { place } = frame;
    const size = [columnsFor(place.width, layout), place.height];
    const painter = new Painter(trace, view.window, size, hidden, found && new Set(found));
    for (const line of layout.lines) painter.paint(line);
    const ground = layout.lines.map(({ top, height }) =>
      svg("rect", { ...place, y: place.y + top, height, opacity: 0.04 }),
    );
    const over = [
      marks.barLabels(frame, painter.labels),
      marks.messageLines(frame, arrowsIn(view) ?? [], false),
      mark && marks.markedTime(frame, mark),
      call && marks.outline(frame, call),
      call && marks.messageLines(frame, endsOf(view.scene.ends, call).flatMap(arrowOf), true),
    ];
    const axes = [marks.timeAxis(frame), marks.lineLabels(frame)];
    return [ground, axes, raster(painter.image, place), svg("svg", { ...place }, over)];
  };
  return { height: marks.AXIS_HEIGHT + layout.height + 2, frameOf, draw };
}

function spotAt(
  { window: [from, to], layout, place }: marks.Frame,
  [x, y]: number[],
): Spot | undefined {
  const line = layout.lines.findLast(({ top }) => top <= y - place.y);
  if (!line || y > place.y + place.height || x >= place.x + place.width) return undefined;
  const timeAt = (column: number) => from + (column * (to - from)) / place.width;
  const column = Math.floor(x - place.x);
  return { line, pixel: [timeAt(column), timeAt(column + 1)], y: y - place.y - line.top };
}

/** Scrolls the page to a call that a link has chosen, clear of the panel with its details. */
function bringIntoSight(box: HTMLElement): void {
  const call = box.querySelector(".chosen-call")?.getBoundingClientRect();
  if (call && (call.top < 0.1 * innerHeight || call.bottom > 0.6 * innerHeight))
    scrollBy(0, Math.max(call.top - 0.55 * innerHeight, Math.min(call.top - 0.3 * innerHeight, 0)));
}

export function picture(viewer: Viewer): HTMLElement {
  const { trace } = viewer;
  const [move, hover, [brushRect, brush]] = [mover(trace), new Hover(trace), brusher()];
  let shown: { frame: marks.Frame; scene: Scene } | undefined;
  // The chosen call that needs no scrolling to. Below the findings, the page starts at its top.
  let inSight: Changes[string] = peek("view") === "timeline" ? undefined : peek("call");
  const isOnLabel = ([x]: number[]) => x < (shown?.frame.place.x ?? 0);
  const zoomTo = (call?: Call) => call && move.show(trace.around([call.start, call.end]));
  const surface: Surface = {
    box: () => box,
    part: (x) => (shown ? (x - shown.frame.place.x) / shown.frame.place.width : 0),
    window: () => choices.chosenWindow(trace),
    brush,
    hover: (place) => {
      const spot = place && shown && spotAt(shown.frame, place);
      box.classList.toggle("on-label", !!spot && isOnLabel(place));
      if (spot && shown && !isOnLabel(place)) hover.show(box, place, shown.scene, spot);
      else hover.hide();
    },
    tap: (place) => {
      const spot = shown && spotAt(shown.frame, place);
      const call = spot && callUnder(trace, spot);
      const changes = call && choices.callChanges(trace, { ...call, time: call.start });
      inSight = changes?.call;
      if (spot && (isOnLabel(place) || spot.line.tracks > 1))
        set({ ranks: trace.tracks.ids(spot.line.first, spot.line.last) });
      else set(changes ?? { call: undefined });
    },
  };
  const ondblclick = (event: MouseEvent) => {
    const spot = shown && spotAt(shown.frame, pointerIn(box, event));
    zoomTo(spot && callUnder(trace, spot));
  };
  const [zoomIn, zoomOut] = [() => move.zoom(0.5), () => move.zoom(2)];
  const [earlier, later] = [() => move.pan(-0.25), () => move.pan(0.25)];
  const onkeydown = keys({
    ...{ "+": zoomIn, "=": zoomIn, w: zoomIn, "-": zoomOut, s: zoomOut },
    ...{ ArrowLeft: earlier, a: earlier, ArrowRight: later, d: later },
    Home: move.reset,
    Escape: () => set({ call: undefined }),
  });
  const about = { id: "timeline", tabindex: 0, role: "group", "aria-label": "Timeline" };
  const box = liveDrawing({ ...about, ...gestures(trace, surface), ondblclick, onkeydown }, () => {
    const view = viewer.view();
    if (view.isDue && shown) return undefined;
    const { height, frameOf, draw } = contents(trace, view);
    const content = (width: number) => {
      shown = { frame: frameOf(width), scene: view.scene };
      if (!view.isPending && inSight !== get("call")) {
        inSight = get("call");
        requestAnimationFrame(() => bringIntoSight(box));
      }
      return [draw(shown.frame), brushRect];
    };
    return [height, content];
  });
  return box;
}

/** The most tracks that are in a region at once, in any of some columns of the whole trace. */
function busiest({ whole, regions }: Trace, columns: number): number {
  let most = 1;
  const cells = whole.rows.map((row) => row.cells);
  sweep(cells, whole.window, columns, regions.length, (_, mix) => {
    most = Math.max(
      most,
      mix.regions.reduce((sum, region) => sum + mix.tracks[region], 0),
    );
  });
  return most;
}

/** All tracks over the whole trace. Drawing across it chooses the window, and a click moves that. */
export function strip(trace: Trace): HTMLElement {
  const { window: whole, rows } = trace.whole;
  const [brushRect, brush] = brusher();
  const tracks = trace.tracks.all.length;
  const line = { first: 0, last: tracks - 1, tracks, rows, top: 0, height: STRIP_HEIGHT, lanes: 0 };
  let painter: Painter | undefined;
  const part = (x: number) => x / box.clientWidth;
  const tap = ([x]: number[]) => {
    const [from, to] = choices.chosenWindow(trace);
    const middle = whole[0] + part(x) * (whole[1] - whole[0]);
    mover(trace).show([middle - (to - from) / 2, middle + (to - from) / 2]);
  };
  const surface = { box: () => box, part, window: () => whole, brush, hover: () => undefined, tap };
  const draw = (window: Window, width: number) => {
    if (painter?.image.width !== width) {
      painter = new Painter(trace, whole, [width, STRIP_HEIGHT]);
      painter.paint({ ...line, tracks: busiest(trace, width) });
    }
    const [left, right] = window.map((time) => (width * (time - whole[0])) / (whole[1] - whole[0]));
    const veil = { height: STRIP_HEIGHT, opacity: 0.65, style: "fill:var(--paper)" };
    const edge = { y: 1, height: STRIP_HEIGHT - 2, fill: "none", stroke: "currentColor" };
    return [
      raster(painter.image, { x: 0, y: 0, width, height: STRIP_HEIGHT }),
      svg("rect", { width: left, ...veil }),
      svg("rect", { x: right, width, ...veil }),
      svg("rect", { x: left + 0.5, width: Math.max(right - left - 1, 1), ...edge }),
      brushRect,
    ];
  };
  const about = { id: "strip", title: "The whole trace. Drag across it to choose a part." };
  const box: HTMLElement = liveDrawing({ ...about, ...gestures(trace, surface, false) }, () => {
    const window = choices.chosenWindow(trace);
    return [STRIP_HEIGHT, (width) => draw(window, width)];
  });
  return box;
}
