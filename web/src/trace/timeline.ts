// The timeline's card: its controls, its picture, and what it cannot show.
import { isServed, lackingNotice } from "../base/ask";
import { type Child, html, keys } from "../base/dom";
import { type Key, saveSvg } from "../base/download";
import * as format from "../base/format";
import { get, getAll, live, set } from "../base/state";
import { legend } from "../widgets/chart";
import { button, card, choice, field, notice, type Option, toolbar } from "../widgets/controls";
import { nextMatch, type Query, searchBox } from "../widgets/search";
import * as choices from "./choices";
import { callDetails, markDetails } from "./details";
import { mover } from "./gestures";
import { layOut } from "./layout";
import { arrowsIn, foundRegions, picture, strip } from "./picture";
import { longestChanges, namedRegions } from "./profiles";
import type { Trace } from "./trace";
import { haveMessages, rowsOf, type View, type Viewer } from "./view";

const LAYOUTS: Option[] = [
  ["stacks", "Call stacks"],
  ["innermost", "Innermost call"],
];

/** It also has those that are hidden, to bring them back. */
function keysOf(trace: Trace, view: View): Key[] {
  const [named, hidden] = [namedRegions(trace, view), getAll(choices.HIDDEN)];
  const more = trace.regions.filter(({ name }, i) => hidden.includes(name) && !named.includes(i));
  const all = [...named.map((region) => trace.regions[region]), ...more];
  return all.map(({ name, colour }) => ({ label: name, colour }));
}

function subtitle(trace: Trace, view: View): string {
  const [[from, to], whole] = [view.window, trace.whole.window];
  const { noun, all } = trace.tracks;
  const arrows = arrowsIn(view);
  const canShowMessages = trace.data.hasMessages && (isServed() || haveMessages(view));
  const tracks = view.tracks < all.length ? `, on ${view.tracks} of ${all.length} ${noun}s` : "";
  return [
    `${trace.duration(to - from)} of the trace's ${trace.duration(whole[1] - whole[0])}${tracks}.`,
    view.lines.length < view.tracks
      ? `A row mixes up to ${Math.max(...view.lines.map((line) => line.tracks))} ${noun}s; click it to see them.`
      : !arrows && canShowMessages && "Zoom in to see the messages.",
    arrows?.length && "Lines are messages, which arrive at the dot.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The options with which `report` writes a file of this view. */
function viewOptions(trace: Trace, { window }: View): string[] {
  const [from, to] = window.map((ticks) => String(trace.seconds(ticks)));
  const chosen = choices.chosenTracks(trace);
  const ranks = [...new Set(chosen.map((track) => trace.tracks.ranks[track]))];
  const isRange = ranks.length > 1 && ranks[ranks.length - 1] - ranks[0] === ranks.length - 1;
  const list = isRange ? `${ranks[0]}-${ranks[ranks.length - 1]}` : ranks.join();
  const isPart = chosen.length < trace.tracks.all.length;
  return ["--from", from, "--to", to, ...(isPart ? ["--ranks", list] : [])];
}

/** What a file lacks, once that would be wide enough to be seen. */
function shortfall(trace: Trace, view: View): Child {
  if (view.failure) return notice(`${view.failure}.`);
  if (isServed()) return false;
  const rows = rowsOf(view).map(({ data }) => data);
  const visible = (view.window[1] - view.window[0]) / 300;
  const shortest = Math.max(...rows.map(({ calls }) => calls?.shortest ?? 0));
  const grain = Math.max(...rows.map((row) => (row.grain > 1 ? row.grain : 0)));
  const isBanded = rows.some(({ count }) => count > 1);
  const lacksMessages = trace.data.hasMessages && !haveMessages(view);
  const lacks = [
    isBanded &&
      (view.isWider || rows.length === 1) &&
      `has no rows of single ${trace.tracks.noun}s`,
    shortest > visible && `lacks calls that are shorter than ${trace.duration(shortest)}`,
    grain > visible && `mixes what happens within ${trace.duration(grain)}`,
  ].filter(Boolean);
  if (lacksMessages && (lacks.length > 0 || get("start"))) lacks.push("lacks messages");
  const sentence = `To stay small, this file ${new Intl.ListFormat("en-GB").format(lacks.map(String))}.`;
  return lacks.length > 0 && lackingNotice(sentence, viewOptions(trace, view));
}

function ranksField(trace: Trace): Child {
  const { tracks } = trace;
  const chosen = choices.chosenTracks(trace);
  const isAll = chosen.length === tracks.all.length;
  const onchange = () => {
    const isKnown = !input.value.trim() || tracks.named(input.value);
    const all = tracks.ids(0, tracks.all.length - 1);
    input.setCustomValidity(isKnown ? "" : `Give a list such as 0-3,8, within ${all}.`);
    if (input.reportValidity()) set({ ranks: input.value.trim() || "all" });
  };
  const input = html("input", {
    type: "search",
    id: "ranks",
    size: 12,
    placeholder: "all, or 0-3,8",
    value: isAll ? "" : (get("ranks") ?? chosen.map((track) => tracks.id(track)).join()),
    onchange,
    onkeydown: keys({ Enter: onchange }),
  });
  return (
    tracks.all.length > 1 && [
      field("Ranks", input),
      !isAll && button("All ranks", () => set({ ranks: "all" }), "ranks-all"),
    ]
  );
}

function controls(viewer: Viewer): Child {
  const { trace } = viewer;
  const move = mover(trace);
  const layouts = () => {
    const { canStack, isStacked } = layOut(trace, viewer.view());
    return canStack && choice("Rows show", choices.LAYOUT, LAYOUTS, LAYOUTS[isStacked ? 0 : 1][0]);
  };
  const goToMatch = (query: Query, step: number) => {
    const isExact = (region: number) => query.is([trace.regions[region].name]);
    const current = choices.chosenCall(trace)?.region;
    const region = nextMatch(foundRegions(trace) ?? [], current, step, isExact);
    if (region !== undefined) set(longestChanges(trace, region));
  };
  const matches = () => {
    const count = foundRegions(trace)?.length;
    const text = count
      ? `${format.count(count, "region")}; Enter goes to the longest call.`
      : "No match.";
    return count !== undefined && html("span", { class: "hint", role: "status" }, text);
  };
  const hasMargins = trace.data.core.join() !== trace.whole.window.join();
  const sign = (text: string, label: string, onclick: () => void, id: string) =>
    html(
      "button",
      { type: "button", id, class: "sign", title: label, "aria-label": label, onclick },
      text,
    );
  const moves = [
    sign("+", "Zoom in", () => move.zoom(0.5), "zoom-in"),
    sign("−", "Zoom out", () => move.zoom(2), "zoom-out"),
    sign("←", "Earlier", () => move.pan(-0.5), "earlier"),
    sign("→", "Later", () => move.pan(0.5), "later"),
    button("Show all", move.reset, "zoom-reset"),
    hasMargins &&
      button("Without MPI's start and end", () => move.show(trace.data.core), "zoom-core"),
  ];
  return toolbar(
    html("div", { class: "chips" }, moves),
    live(layouts),
    live(() => ranksField(trace)),
    searchBox("Find a region", choices.SEARCH, goToMatch),
    live(matches),
  );
}

export function timelineCard(viewer: Viewer): Child {
  const { trace } = viewer;
  const box = picture(viewer);
  const entries = () => keysOf(trace, viewer.view(true));
  const isShown = ({ label }: Key) => !getAll(choices.HIDDEN).includes(label);
  const hint =
    "Drag across it to zoom, or hold Ctrl and scroll. Drag with Shift to pan. Click a call, or a rank's name. Keys: W S A D, or + − ← →, and Home.";
  return card(
    "Timeline",
    live(() => subtitle(trace, viewer.view())),
    { SVG: () => saveSvg("Timeline", box, entries().filter(isShown)) },
    controls(viewer),
    live(() => markDetails(trace)),
    strip(trace),
    box,
    live(() => callDetails(trace)),
    live(() => shortfall(trace, viewer.view())),
    live(() => legend("timeline", choices.HIDDEN, entries())),
    html("p", { class: "hint with-mouse" }, hint),
  );
}
