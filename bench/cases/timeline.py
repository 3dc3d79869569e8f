"""Zooming and panning the timeline of `treering serve`, from a key press to the picture."""

import math
import os
import re
import resource
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright
from timing import TREERING, Cost, in_turn, report

from cases.traces import generate

EVENTS = int(os.environ.get("TIMELINE_EVENTS", 100_000_000))
STEP_EVENTS = 11  # as treering counts them, for which a collective is one

# It ends when the answer has come and been painted, which is before the second frame starts.
STEP = """async (key) => {
    const start = performance.now();
    document.getElementById("timeline").dispatchEvent(new KeyboardEvent("keydown", { key }));
    while (document.documentElement.hasAttribute("data-asking")) await new Promise(setTimeout);
    for (const _ of [0, 1]) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


@contextmanager
def serve(anchor: Path) -> Iterator[tuple[str, Path]]:
    """Its address, and its folder in /proc."""
    command = [str(TREERING), "serve", str(anchor), "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            url = next(word for line in server.stdout for word in re.findall(r"http://\S+", line))
            yield url, Path(f"/proc/{server.pid}")
        finally:
            server.send_signal(signal.SIGINT)


def cost_so_far(process: Path) -> Cost:
    user, system = (process / "stat").read_text().split()[13:15]
    peak = re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())[0]
    return Cost((int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024)


def index_bytes(process: Path) -> int:
    files = (process / "fd").iterdir()
    return sum(file.stat().st_size for file in files if file.stat().st_nlink == 0)


def walk(page: Page, url: str, state: str) -> list[float]:
    """Halves the window down to a single call, and pans at each zoom."""
    page.goto("about:blank")
    page.goto(f"{url}#view=timeline&{state}")
    page.wait_for_selector("html:not([data-asking]) #timeline canvas")
    steps: list[float] = []
    while not re.match(r"\d(\.\d+)? µs", page.locator(".subtitle").first.inner_text()):
        steps += [page.evaluate(STEP, key) for key in ("+", "ArrowRight")]
    assert not page.locator(".notice").count()
    return steps


def timeline(folder: Path) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # otf2-print opens all at once
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for ranks in (4, 128, 4096):
        anchor = generate(folder, ranks, math.ceil(EVENTS / STEP_EVENTS / ranks))
        (peer,) = in_turn(["otf2-print", "--silent", anchor], rounds=1)
        trace_bytes = sum(file.stat().st_size for file in anchor.parent.rglob("*"))
        what = f"{EVENTS / 1e6:.0f}M events on {ranks:,} ranks"
        with serve(anchor) as (url, process), sync_playwright() as playwright:
            start = cost_so_far(process)
            ratio = f"{start.seconds / peer.seconds:.1f} times otf2-print --silent"
            size = f"the index is {index_bytes(process) / trace_bytes:.1f} times the trace"
            report(f"serve, start on {what}", start, f"{ratio}; {size}")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            steps = walk(page, url, "") + walk(page, url, "ranks=0-3")
            end = cost_so_far(process)
        own = (end.seconds - start.seconds) / len(steps)
        summary = f"median of {len(steps)} in Chromium; the slowest {max(steps):.3f} s"
        report(
            f"serve, a step on {what}",
            Cost(median(steps), end.mib),
            f"{summary}; {own:.3f} s of the server's CPU on average",
        )
        shutil.rmtree(anchor.parent)


CASES = [timeline]
