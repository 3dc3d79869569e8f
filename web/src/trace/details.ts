// The chosen call and the marked time in words, with links along callers, messages and launches.
import { answered, ask, isServed } from "../base/ask";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { type Changes, set } from "../base/state";
import { button, link, notice, swatch, toolbar } from "../widgets/controls";
import type { Call } from "./calls";
import type { Window } from "./cells";
import * as choices from "./choices";
import type { SceneData } from "./data";
import { mover } from "./gestures";
import { questionAbout } from "./hover";
import { type End, endsOf, isIn, type Moment } from "./messages";
import { findCall } from "./picture";
import { Scene } from "./scene";
import type { Trace } from "./trace";
import { callFacts, messageFact } from "./words";

const [MAX_MESSAGES, MAX_CALLERS] = [40, 40];

/** What `draw` makes of the most detailed scene that there is of a track in a window. */
function withScene(
  trace: Trace,
  track: number,
  window: Window,
  draw: (scene: Scene) => Child,
): Child {
  if (!isServed()) return draw(trace.whole);
  const question = { name: "scene", args: questionAbout(trace, track, window), lacking: "" };
  return answered<SceneData>(question, (data) => draw(new Scene(data)));
}

/** The window stays if it holds `time`, and otherwise grows to hold that and the call. */
function linkTo(trace: Trace, label: string, from: Call, pick: choices.Pick, time: number): Child {
  const [first, last] = choices.chosenWindow(trace);
  const both: Window = [Math.min(from.start, time), Math.max(from.end, time)];
  const window: Window = first <= time && time <= last ? [first, last] : trace.around(both);
  return link(label, choices.goToChanges(trace, pick, window, from.track));
}

function messageItem(trace: Trace, call: Call, end: End): Child {
  const step = (verb: string, moment: Moment) => {
    const name = moment.region === trace.other ? "" : ` in ${trace.regions[moment.region].name}`;
    const where = moment.track === call.track ? "" : ` on rank ${trace.tracks.label(moment.track)}`;
    const label = `${verb}${name}${where} at ${trace.instant(moment.time)}`;
    return [" · ", linkTo(trace, label, call, { ...moment, time: moment.start }, moment.time)];
  };
  const { label, value } = messageFact(end);
  return [
    html("dt", {}, label),
    html(
      "dd",
      {},
      value,
      !isIn(end.first, call) && step("started", end.first),
      !isIn(end.last, call) && step("completed", end.last),
      end.other && step(end.kind === "send" ? "received" : "sent", end.other),
    ),
  ];
}

function launchItem(trace: Trace, call: Call): Child {
  const { ranks, threads, all } = trace.tracks;
  const { launch } = call;
  const track = all.find((i) => ranks[i] === ranks[call.track] && threads[i] === launch?.thread);
  if (!launch || track === undefined) return false;
  const label = `${trace.duration(call.start - launch.time)} earlier, on ${trace.tracks.label(track)}`;
  const target = linkTo(trace, label, call, { track, time: launch.time }, launch.time);
  return [html("dt", {}, "launched"), html("dd", {}, target)];
}

function callersItem(trace: Trace, call: Call): Child {
  const links: Child[] = [];
  for (let at = call.caller; at && links.length < 2 * MAX_CALLERS; at = at.caller) {
    const changes = choices.callChanges(trace, { ...at, time: at.start });
    const name = format.shorten(trace.regions[at.region].name, 60);
    links.push(links.length > 0 && " ‹ ", link(name, changes));
  }
  return links.length > 0 && [html("dt", {}, "called from"), html("dd", {}, links)];
}

/** The start and the end of the next call of a region on a track, or with -1 of the one before. */
async function neighbour(trace: Trace, call: Call, step: number): Promise<Window | undefined> {
  const { track, region, start } = call;
  if (isServed())
    return (await ask<{ call?: Window }>("neighbour", { track, region, start, step })).call;
  const fits = (one: Call) => one.region === region && step * (one.start - start) > 0;
  const calls = trace.whole.rowOf(track)?.calls ?? [];
  const found = step > 0 ? calls.find(fits) : calls.findLast(fits);
  return found && [found.start, found.end];
}

/** It keeps the zoom, and moves the window only if it has to. */
function stepButton(trace: Trace, call: Call, step: number): HTMLElement {
  const go = (found?: Window) => {
    element.toggleAttribute("disabled", !found);
    if (!found) return;
    const [from, to] = choices.chosenWindow(trace);
    const shift = from <= found[0] && found[0] < to ? 0 : found[0] - from - (to - from) / 4;
    const changes: Changes = choices.windowChanges(trace, [from + shift, to + shift]);
    set({ ...changes, ...choices.callChanges(trace, { ...call, time: found[0] }) });
  };
  const [label, id] = step > 0 ? ["Next call", "call-next"] : ["Previous call", "call-previous"];
  const element = button(label, () => void neighbour(trace, call, step).then(go, () => go()), id);
  return element;
}

function callPanel(trace: Trace, call: Call, scene: Scene): Child {
  const { name, colour } = trace.regions[call.region];
  const ends = endsOf(scene.ends, call);
  const canStep = isServed() || scene.rowOf(call.track)?.hasAllCalls;
  const zoom = () => mover(trace).show(trace.around([call.start, call.end]));
  return html(
    "div",
    { id: "call", class: "details", role: "group", "aria-label": "Chosen call" },
    html("h3", {}, swatch(colour), name),
    html(
      "dl",
      {},
      callFacts(trace, call).map(({ label, value }) => [
        html("dt", {}, label),
        html("dd", {}, value),
      ]),
      callersItem(trace, call),
      launchItem(trace, call),
      ends.slice(0, MAX_MESSAGES).map((end) => messageItem(trace, call, end)),
    ),
    ends.length > MAX_MESSAGES &&
      html(
        "p",
        { class: "hint" },
        `These are the first ${MAX_MESSAGES} of ${ends.length} messages.`,
      ),
    toolbar(
      button("Zoom to it", zoom, "call-zoom"),
      canStep && [stepButton(trace, call, -1), stepButton(trace, call, 1)],
      button("Close", () => set({ call: undefined }), "call-close"),
    ),
  );
}

export function callDetails(trace: Trace): Child {
  const pick = choices.chosenCall(trace);
  if (!pick) return false;
  return withScene(trace, pick.track, [pick.time, pick.time], (first) => {
    const call = findCall(first, pick);
    if (call)
      return withScene(trace, pick.track, [call.start, call.end], (scene) =>
        callPanel(trace, call, scene),
      );
    const missing = `Rank ${trace.tracks.label(pick.track)} has no such call at ${trace.instant(pick.time)}.`;
    return first.rowOf(pick.track)?.hasAllCalls && notice(missing);
  });
}

export function markDetails(trace: Trace): Child {
  const mark = choices.chosenMark(trace);
  if (!mark) return false;
  const [from, to] = mark.window;
  const [who, length] = [trace.tracks.label(mark.track), trace.duration(to - from)];
  const text =
    mark.late === undefined
      ? `Between the dashes: ${length} on rank ${who}, from ${trace.instant(from)} on.`
      : `Between the dashes, rank ${who} waits ${length} for rank ${trace.tracks.label(mark.late)}, from ${trace.instant(from)} on.`;
  const window = choices.windowChanges(trace, choices.chosenWindow(trace));
  return html(
    "p",
    { id: "mark" },
    text,
    " ",
    link("Remove the mark", { ...window, mark: undefined }),
  );
}
