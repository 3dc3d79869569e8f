// All that the reader has chosen lives in the URL's fragment, so any view can be sent as a link.
// It names things by what they are, so a link keeps its meaning when the page is written anew.
// A part of the page that is built inside `live` is built again when a key that it read changes.
import { type Child, html, nodes } from "./dom";

export type Changes = Record<string, string | number | readonly (string | number)[] | undefined>;

/** Something that the link names and the page does not have. */
export interface Gone {
  key: string;
  name: string;
  noun: string;
  label?: string; // if the name says too little
}

interface LivePart {
  build: () => Child;
  reads: Set<string>;
  gone: Gone[];
  isWaiting: boolean;
}

let params = new URLSearchParams(location.hash.slice(1));
let building: LivePart | undefined;
let pendingWrite = 0;
let lastStep = { keys: "", time: 0 };
const chosenHere = new Set<string>(); // keys whose values are no longer those of the link
const parts = new WeakMap<Element, LivePart>();

export function getAll(key: string): string[] {
  building?.reads.add(key);
  return params.getAll(key);
}

export function get(key: string): string | undefined {
  return getAll(key).at(0);
}

/** Reads a key without depending on it: for a field that must outlast its own changes. */
export function peek(key: string): string | undefined {
  return params.get(key) ?? undefined;
}

/** What `find` gives for each of the key's values. For one that gives nothing, the page says that
 * it has no such `noun`. */
export function getAllNamed<T>(
  key: string,
  noun: string,
  find: (name: string) => T | undefined,
): T[] {
  return getAll(key).flatMap((name) => {
    const found = name ? find(name) : undefined;
    if (name && found === undefined) building?.gone.push({ key, name, noun });
    return found === undefined ? [] : [found];
  });
}

export function getNamed<T>(
  key: string,
  noun: string,
  find: (name: string) => T | undefined,
): T | undefined {
  return getAllNamed(key, noun, find).at(0);
}

/** As `getNamed`, for what comes and goes with the reader's other choices, such as a column. It is
 * missed only if the link named it. */
export function getIfLinked<T>(
  key: string,
  noun: string,
  find: (name: string) => T | undefined,
): T | undefined {
  return chosenHere.has(key) ? find(get(key) ?? "") : getNamed(key, noun, find);
}

/** What the parts that are shown have looked for in vain. */
export function allGone(): Gone[] {
  const all = [...document.querySelectorAll(".live")].flatMap((at) => parts.get(at)?.gone ?? []);
  return [...new Map(all.map((one) => [`${one.key}=${one.name}`, one])).values()];
}

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

/** Has the part that is being built depend on `key`, which `refresh` is given when an answer comes.
 * While it `isWaiting`, the part goes on showing what it showed. */
export function waitFor(key: string, isWaiting: boolean): void {
  building?.reads.add(key);
  if (building) building.isWaiting ||= isWaiting;
}

function rebuild(element: Element, build: () => Child): void {
  const outer = building;
  const part: LivePart = { build, reads: new Set(), gone: [], isWaiting: false };
  building = part;
  parts.set(element, part);
  try {
    const content = nodes(build());
    if (!part.isWaiting || !element.hasChildNodes()) element.replaceChildren(...content);
    element.classList.toggle("waiting", part.isWaiting);
  } finally {
    building = outer;
  }
}

export function live(build: () => Child): HTMLElement {
  const element = html("div", { class: "live" });
  rebuild(element, build);
  return element;
}

/** Builds the parts that read any of these keys, or else all. The focus follows its `id`. */
export function refresh(changed?: string[]): void {
  const { id, scrollTop } = document.activeElement ?? {};
  for (const element of document.querySelectorAll(".live")) {
    const part = parts.get(element);
    const isShown = element.isConnected && !element.parentElement?.closest(".waiting");
    if (part && isShown && (!changed || changed.some((key) => part.reads.has(key)))) {
      rebuild(element, part.build);
    }
  }
  const focused = id ? document.getElementById(id) : null;
  focused?.focus({ preventScroll: true });
  if (scrollTop) focused?.scrollTo(0, scrollTop);
  dispatchEvent(new Event("refreshed"));
}

function writeUrl(): void {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  // In a notebook's frame, a bare fragment would be taken as one of the notebook's own URL.
  history.replaceState(null, "", `${location.href.split("#")[0]}#${params.toString()}`);
}

/** The state as it would be after `changes`. */
export function stateAfter(changes: Changes): URLSearchParams {
  const after = new URLSearchParams(params);
  for (const [key, value] of Object.entries(changes)) {
    after.delete(key);
    for (const item of [value ?? []].flat()) after.append(key, String(item));
  }
  return after;
}

/** Changes of the same keys that come within `pauseMs` of each other are one step for Back. */
function step(changes: Changes, pauseMs: number): void {
  const after = stateAfter(changes);
  const textOf = (of: URLSearchParams, key: string) => JSON.stringify(of.getAll(key));
  const changed = Object.keys(changes).filter((key) => textOf(params, key) !== textOf(after, key));
  if (changed.length > 0) {
    const keys = Object.keys(changes).join();
    const isNewStep = keys !== lastStep.keys || performance.now() - lastStep.time > pauseMs;
    if (isNewStep) {
      if (pendingWrite) writeUrl();
      history.pushState(null, "");
    }
    params = after;
    for (const key of changed) chosenHere.add(key);
    // Browsers refuse changes of the URL that come as fast as a wheel turns.
    if (isNewStep) writeUrl();
    else pendingWrite ||= setTimeout(writeUrl, 150);
    lastStep = { keys, time: performance.now() };
  }
  if (changed.includes("view")) scrollTo(0, 0);
  refresh(changed);
}

/** A choice, which Back undoes. A key that is held down makes one. */
export function set(changes: Changes): void {
  step(changes, 45);
}

/** A part of a gesture, such as turning the wheel, dragging or typing. Back undoes it whole. */
export function adjust(changes: Changes): void {
  step(changes, 700);
}

addEventListener("popstate", () => {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  lastStep = { keys: "", time: 0 };
  params = new URLSearchParams(location.hash.slice(1));
  refresh();
});
