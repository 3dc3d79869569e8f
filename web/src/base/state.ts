// All that the reader has chosen lives in the URL's fragment, so any view can be sent as a link.
// A part of the page that is built inside `live` is built again when a key that it read changes.
import { type Child, html, nodes } from "./dom";

export type Changes = Record<string, string | number | readonly (string | number)[] | undefined>;

let params = new URLSearchParams(location.hash.slice(1));
let reads: Set<string> | undefined;
let pendingWrite = 0;
const parts = new WeakMap<Element, { reads: Set<string>; build: () => Child }>();

export function getAll(key: string): string[] {
  reads?.add(key);
  return params.getAll(key);
}

export function get(key: string): string | undefined {
  return getAll(key).at(0);
}

/** Reads a key without depending on it: for a field that must outlast its own changes. */
export function peek(key: string): string | undefined {
  return params.get(key) ?? undefined;
}

/** An index below `count`. Links get cut and edited, so anything else counts as not given. */
export function toIndex(text: string | undefined, count: number): number | undefined {
  return text && /^\d+$/.test(text) && Number(text) < count ? Number(text) : undefined;
}

export function getIndex(key: string, count: number): number | undefined {
  return toIndex(get(key), count);
}

/** A list that `set` was given as `list.join(".")`. */
export function getIndices(key: string, count: number): number[] | undefined {
  return get(key)
    ?.split(".")
    .flatMap((text) => toIndex(text, count) ?? []);
}

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

function rebuild(element: Element, build: () => Child): void {
  const outer = reads;
  reads = new Set();
  parts.set(element, { reads, build });
  try {
    element.replaceChildren(...nodes(build()));
  } finally {
    reads = outer;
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
    if (part && element.isConnected && (!changed || changed.some((key) => part.reads.has(key)))) {
      rebuild(element, part.build);
    }
  }
  const focused = id ? document.getElementById(id) : null;
  focused?.focus({ preventScroll: true });
  if (scrollTop) focused?.scrollTo(0, scrollTop);
  dispatchEvent(new Event("refreshed"));
}

function writeUrl(): void {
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

export function set(changes: Changes): void {
  const isNewView = "view" in changes && changes.view !== peek("view");
  clearTimeout(pendingWrite);
  if (isNewView) {
    writeUrl();
    history.pushState(null, "");
  }
  const before = params;
  params = stateAfter(changes);
  // Browsers refuse changes of the URL that come as fast as a wheel turns.
  pendingWrite = setTimeout(writeUrl, isNewView ? 0 : 150);
  const textOf = (of: URLSearchParams, key: string) => JSON.stringify(of.getAll(key));
  refresh(Object.keys(changes).filter((key) => textOf(before, key) !== textOf(params, key)));
  if (isNewView) scrollTo(0, 0);
}

addEventListener("hashchange", () => {
  clearTimeout(pendingWrite);
  params = new URLSearchParams(location.hash.slice(1));
  refresh();
});
