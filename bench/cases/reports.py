"""How large a report is, and how soon it can be used."""

import random
import shutil
from pathlib import Path
from statistics import median

import synthetic_cali
from playwright.sync_api import Browser, sync_playwright
from timing import in_turn, ours, report

# Both end when the view has been painted, which is before the second frame starts.
PAINTED = "for (const _ of [0, 1]) await new Promise(requestAnimationFrame);"
OPENING = f"""async () => {{
    while (!document.querySelector("nav")) await new Promise(requestAnimationFrame);
    {PAINTED} return performance.now() / 1000;
}}"""
CLICK = f"""async (control) => {{
    const start = performance.now();
    control.click();
    {PAINTED} return (performance.now() - start) / 1000;
}}"""


def visit(browser: Browser, file: Path) -> tuple[float, float, float]:
    """The seconds until the findings show, the CPU seconds of the page's process until then, and
    the seconds that the slowest view or button takes."""
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(file.as_uri(), wait_until="commit")
        opening, clicks = page.evaluate(OPENING), []
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
        for tab in page.locator("nav a").all():
            clicks.append(tab.evaluate(CLICK))
            clicks += [b.evaluate(CLICK) for b in page.locator("#expand, #zoom-in").all()]
        return opening, metrics["ProcessTime"], max(clicks)


def write_trace(file: Path, events: int, ranks: int = 16) -> None:
    """Calls of random lengths. The ranks of a regular trace would compress to next to nothing."""
    rng, names = random.Random(1), ["flux", "update", "pack", "MPI_Waitall", "MPI_Allreduce"]
    with file.open("w") as out:
        out.write("[\n")
        for rank in range(ranks):
            now = 0
            for i in range(events // 2 // ranks):
                length = rng.randrange(1, 400)
                call = f'"name":"{names[i % len(names)]}","ts":{now},"dur":{length}'
                out.write(f'{{"ph":"X","pid":{rank},"tid":0,{call}}},\n')
                now += length + rng.randrange(20)
        out.write("{}]")


def reports(folder: Path) -> None:
    synthetic_cali.write_ensemble(folder / "small", 5, trials=1, regions=50, seed=1)
    synthetic_cali.write_ensemble(folder / "regions", 30, trials=3, regions=2000, seed=1)
    synthetic_cali.write_ensemble(folder / "runs", 1000, trials=1, regions=200, seed=1)
    synthetic_cali.write_ensemble(folder / "repeats", 1000, trials=100, regions=200, seed=1)
    synthetic_cali.write_ranks(folder / "tree.cali", ranks=4, regions=50_000, seed=1)
    write_trace(folder / "trace.json", 2_000_000)
    inputs = {
        "5 runs x 50 regions": folder / "small",
        "30 runs x 2,000 regions": folder / "regions",
        "1,000 runs x 200 regions": folder / "runs",
        "the same at 10 scales": folder / "repeats",
        "a tree of 50,000 regions": folder / "tree.cali",
        "a trace of 2,000,000 events": folder / "trace.json",
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        file, smallest = folder / "report.html", 0.0
        for what, source in inputs.items():
            (own,) = in_turn(ours("report", source, "-o", file), rounds=3)
            visits = [visit(browser, file) for _ in range(3)]
            opening, cpu, click = map(median, zip(*visits, strict=True))
            smallest = smallest or cpu
            report(
                f"report, {what}",
                own,
                f"{file.stat().st_size / 1e6:.2f} MB; opens in {opening:.2f} s, with {cpu:.2f} s "
                f"of CPU ({cpu / smallest:.1f} times the first); slowest view {click:.2f} s",
            )


CASES = [reports]
