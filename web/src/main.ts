// Replaces the page's plain tables and pictures by views of its data.
import { assessmentPart } from "./assessment";
import { type Child, html } from "./base/dom";
import { get, live, refresh, set } from "./base/state";
import { load, type PageData } from "./data";
import { historyPart } from "./history/part";
import type { Part, View } from "./part";
import { studyPart } from "./study/part";
import { tracePart } from "./trace/part";
import { link } from "./widgets/controls";

const darkness = matchMedia("(prefers-color-scheme: dark)");

function partsOf({ assessment, trace, study, history }: PageData): Part[] {
  return [
    assessment && assessmentPart(assessment),
    trace && tracePart(trace),
    study && studyPart(study),
    history && historyPart(history),
  ].filter((part) => !!part);
}

function overview(parts: Part[]): View {
  const findings = document.getElementById("findings");
  const notes = document.getElementById("notes");
  for (const item of findings?.querySelectorAll("li") ?? []) {
    const changes = Object.fromEntries(new URLSearchParams(item.dataset.link));
    const reset = Object.assign({}, ...parts.map((part) => part.reset)) as Part["reset"];
    item.append(link("Show", { ...reset, ...changes }));
  }
  return {
    id: "findings",
    title: "Findings",
    draw: () => [findings, parts.map((part) => part.glance()), notes],
  };
}

function themeButton(): Child {
  const usual = darkness.matches ? "dark" : "light";
  const theme = ["light", "dark"].find((name) => name === get("theme"));
  const next = (theme ?? usual) === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme ?? usual;
  const onclick = () => set({ theme: next === usual ? undefined : next });
  return html(
    "button",
    { type: "button", id: "theme", onclick },
    next === "dark" ? "Dark" : "Light",
  );
}

async function start(): Promise<void> {
  const parts = partsOf(await load(document.getElementById("data")?.textContent ?? ""));
  const views = [overview(parts), ...parts.flatMap((part) => part.views)];
  const current = () => views.find(({ id }) => id === get("view")) ?? views[0];
  const tabs = () =>
    views.map((view) =>
      link(
        view.title,
        { view: view.id },
        { id: `tab-${view.id}`, "aria-current": view === current() },
      ),
    );
  const header = document.querySelector("body > header");
  header?.append(live(themeButton));
  header?.after(html("nav", { "aria-label": "Views" }, live(tabs)));
  document.querySelector("main")?.replaceChildren(live(() => current().draw()));
  document.documentElement.dataset.state = "ready";
}

document.documentElement.dataset.state = "loading";
document.documentElement.dataset.theme = darkness.matches ? "dark" : "light";
darkness.addEventListener("change", () => refresh(["theme"]));
addEventListener("DOMContentLoaded", () => {
  // If that fails, as in a browser from before 2023, the plain half shows.
  void start().finally(() => {
    if (document.documentElement.dataset.state === "loading")
      delete document.documentElement.dataset.state;
  });
});
