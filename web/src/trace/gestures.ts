// Zooming and panning with a mouse, a touchpad, fingers and keys.
import { clamp } from "../base/arrays";
import { type Attributes, pointerIn } from "../base/dom";
import { adjust, set } from "../base/state";
import type { Window } from "./cells";
import { chosenWindow, windowChanges } from "./choices";
import type { Trace } from "./trace";

const LEAST_DRAG = 4; // pixels

function zoomed([from, to]: Window, factor: number, at = (from + to) / 2): Window {
  return [at - (at - from) * factor, at + (to - at) * factor];
}

function panned([from, to]: Window, part: number): Window {
  return [from + part * (to - from), to + part * (to - from)];
}

interface Mover {
  show: (window: Window) => void;
  zoom: (factor: number) => void;
  pan: (part: number) => void;
  reset: () => void;
}

/** Each move is a step for Back. */
export function mover(trace: Trace): Mover {
  const show = (window: Window) => set(windowChanges(trace, window));
  return {
    show,
    zoom: (factor: number) => show(zoomed(chosenWindow(trace), factor)),
    pan: (part: number) => show(panned(chosenWindow(trace), part)),
    reset: () => show(trace.whole.window),
  };
}

/** What the gestures need of a picture. Places are in pixels from its top left corner. */
export interface Surface {
  box: () => HTMLElement;
  part: (x: number) => number; // 0 at the left end of the time axis, and 1 at the right
  window: () => Window; // that the axis shows
  brush: (from?: number, to?: number) => void;
  hover: (place?: number[]) => void;
  tap: (place: number[]) => void;
}

/** A mouse draws the window to zoom to. With Shift it drags a picture that `moves`, as fingers do. */
export function gestures(trace: Trace, surface: Surface, moves = true): Attributes {
  const held = new Map<number, { from: number; to: number }>(); // the x of each pointer
  let before = trace.whole.window;
  let hasMoved = false;
  let isDragging = false;
  const timeAt = (x: number, [from, to] = before) => from + surface.part(x) * (to - from);
  const restart = () => {
    before = surface.window();
    for (const pointer of held.values()) pointer.from = pointer.to;
  };
  const follow = () => {
    const [a, b = a] = [...held.values()];
    const factor =
      Math.abs(a.to - b.to) > LEAST_DRAG ? Math.abs((a.from - b.from) / (a.to - b.to)) : 1;
    const length = factor * (before[1] - before[0]);
    const from = timeAt(a.from) - surface.part(a.to) * length;
    adjust(windowChanges(trace, [from, from + length]));
  };
  const onpointerdown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    const [x] = pointerIn(surface.box(), event);
    held.set(event.pointerId, { from: x, to: x });
    hasMoved = held.size > 1;
    isDragging = moves && (event.shiftKey || event.pointerType === "touch");
    restart();
    surface.box().setPointerCapture(event.pointerId);
  };
  const onpointermove = (event: PointerEvent) => {
    const place = pointerIn(surface.box(), event);
    const pointer = held.get(event.pointerId);
    surface.hover(pointer ? undefined : place);
    if (!pointer) return;
    pointer.to = place[0];
    hasMoved ||= Math.abs(pointer.to - pointer.from) >= LEAST_DRAG;
    if (hasMoved && isDragging) follow();
    else if (hasMoved) surface.brush(pointer.from, pointer.to);
  };
  const onpointerup = (event: PointerEvent) => {
    const pointer = held.get(event.pointerId);
    if (pointer && !hasMoved) surface.tap(pointerIn(surface.box(), event));
    if (!pointer || isDragging || Math.abs(pointer.to - pointer.from) < LEAST_DRAG) return;
    const [a, b] = [pointer.from, pointer.to].map((x) => clamp(timeAt(x), ...before));
    if (a !== b) mover(trace).show([Math.min(a, b), Math.max(a, b)]);
  };
  const onlostpointercapture = (event: PointerEvent) => {
    held.delete(event.pointerId);
    surface.brush();
    restart();
  };
  const onwheel = (event: WheelEvent) => {
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!event.ctrlKey && !event.metaKey && !isSideways) return;
    event.preventDefault();
    const window = chosenWindow(trace);
    const at = timeAt(pointerIn(surface.box(), event)[0], surface.window());
    const next = isSideways
      ? panned(window, surface.part(event.deltaX || event.deltaY) - surface.part(0))
      : zoomed(window, 2 ** clamp(event.deltaY / 100, -1, 1), clamp(at, ...window));
    adjust(windowChanges(trace, next));
  };
  const onpointerleave = () => surface.hover();
  return {
    onpointerdown,
    onpointermove,
    onpointerup,
    onlostpointercapture,
    onwheel,
    onpointerleave,
  };
}
