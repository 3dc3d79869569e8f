// Commits as people read them. In a `pattern` of their addresses, "{commit}" stands for the name.
import { type Child, html } from "./dom";
import { shorten } from "./format";

export function shortCommit(name: string): string {
  return /^[0-9a-f]{32,}$/i.test(name) ? name.slice(0, 8) : name;
}

export function commitUrl(pattern: string | null, name: string): string | undefined {
  return name ? pattern?.replaceAll("{commit}", encodeURIComponent(name)) : undefined;
}

export function commitLink(pattern: string | null, name: string): Child {
  const href = commitUrl(pattern, name);
  const text = html("code", {}, shorten(shortCommit(name), 30));
  return href ? html("a", { href, target: "_blank", rel: "noreferrer" }, text) : text;
}
