"""The page of a trace."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from browsing import close, column, report
from profiles import write
from support import ask, fails
from tracing import archive, simulate


def calls(tracks):
    """A Chrome trace with a rank for each list of (name, start, length), in microseconds."""
    for rank, track in enumerate(tracks):
        events = [
            {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length}
            for name, start, length in track
        ]
        content = {"distributedInfo": {"rank": rank}, "traceEvents": events}
        write(f"trace/{rank}.json", json.dumps(content))
    return Path("trace")


def window(page):
    page.page.wait_for_url(lambda url: "start=" in url)
    state = dict(item.split("=") for item in page.page.url.split("#")[1].split("&"))
    return float(state["start"]), float(state["end"])


def usage(trace, *options):
    rows = ask("trace", "usage", trace, *options)
    return {(r["name"], str(r["rank"])): r["time_s"] for r in rows if not r["name"].startswith("(")}


def drawn(page, title):
    return {key: value for key, value in page.chart(title).items() if value > 0}


def test_waits_messages_and_efficiency_are_those_of_the_command_line(visit):
    trace = archive(*simulate(seed=1)[0])
    page = visit(report(trace))
    assert page.views() == ["Findings", "Timeline", "Messages and waits", "Call tree", "Runs"]
    assert page.findings()["Loss"] == ask("trace", trace)["loss"]["finding"]
    page.page.get_by_role("link", name="Show").first.click()

    rows, expected = page.csv("Wait states"), ask("trace", "waits", trace)
    words = {"wait_at_nxn": "wait in an all-to-all", "wait_at_barrier": "wait at a barrier"}
    assert [(r["state"], int(r["rank"]), int(r["caused by"])) for r in rows] == [
        (words.get(r["state"], r["state"].replace("_", " ")), r["rank"], r["caused_by"])
        for r in expected
    ]
    assert [float(r["wait [s]"]) for r in rows] == close([r["wait_s"] for r in expected])
    shares = column(page.csv("Efficiency"), "value", "metric")
    assert len(shares) == 5
    assert shares == close(
        {k: v for k, v in ask("trace", "efficiency", trace).items() if k in shares}
    )
    sent = {(str(r["from"]), str(r["to"])): r["bytes"] for r in ask("trace", "messages", trace)}
    assert {(r["from"], r["to"]): int(r["bytes"]) for r in page.csv("Messages")} == sent
    page.card("Messages").locator("canvas").hover(position={"x": 130, "y": 20})
    assert page.tip() == ("From 0 to 1", {"bytes": str(sent["0", "1"])})
    for key in ("ArrowDown", "ArrowRight"):
        page.page.locator("#matrix").press(key)
    assert page.tip() == ("From 1 to 2", {"bytes": str(sent["1", "2"])})
    assert page.svg("Messages").find(".//{*}image").get("href").startswith("data:image/png")


def test_the_profiles_follow_the_zoom(visit):
    trace = archive(*simulate(seed=2)[0])
    page = visit(report(trace), "view=timeline")
    assert drawn(page, "Usage") == close(usage(trace))

    box = page.page.locator("#timeline").bounding_box()
    page.page.mouse.move(box["x"] + 300, box["y"] + 20)
    page.page.mouse.down()
    page.page.mouse.move(box["x"] + 600, box["y"] + 20)
    page.page.mouse.up()
    start, end = window(page)
    assert (end - start) / ask("trace", "info", trace)["duration_s"] == pytest.approx(
        0.25, abs=0.01
    )
    options = ("--from", start, "--to", end)
    assert drawn(page, "Usage") == pytest.approx(usage(trace, *options), abs=2e-6)  # two ticks
    work = [share for (name, _), share in page.chart("Time profile").items() if name == "work"]
    rows = ask("trace", "time-profile", trace, "--intervals", len(work), *options)
    expected = {r["from_s"]: 0 for r in rows} | {
        r["from_s"]: r["share"] for r in rows if r["name"] == "work"
    }
    assert work == pytest.approx(list(expected.values()), abs=0.5)

    page.page.locator("#timeline").press("Home")
    assert drawn(page, "Usage") == close(usage(trace))


def test_the_timeline_paints_each_region_where_it_ran(visit):
    file = calls([[("a", 0, 50), ("b", 50, 50)], [("b", 0, 25), ("a", 75, 25)]])
    page = visit(report(file), "view=timeline")
    canvas = page.page.locator("#timeline canvas")

    def pixels():
        return canvas.evaluate("""canvas => {
            const copy = new OffscreenCanvas(100, 4).getContext("2d", {willReadFrequently: true});
            copy.imageSmoothingEnabled = false;
            copy.drawImage(canvas, 0, 0, 100, 4);
            const at = (x, y) => copy.getImageData(x, y, 1, 1).data.join(", ");
            return [0, 2].map(y => [10, 40, 60, 90].map(x => at(x, y)));
        }""")

    swatches = page.card("Timeline").locator(".swatch")
    a, b = (s.evaluate("s => s.style.background")[4:-1] + ", 255" for s in swatches.all())
    none = "0, 0, 0, 0"
    assert pixels() == [[a, a, b, b], [b, none, none, a]]
    canvas.hover(position={"x": 100, "y": 50})
    assert page.tip()[1] == {"b": "100.0%"}
    page.press("Zoom in")
    assert pixels() == [[a, a, b, b], [none] * 4]
    page.press("a", page.card("Timeline"))
    assert pixels()[0] == [none, none, b, b]


def test_an_excerpt_keeps_the_times_of_the_trace(visit):
    file = calls([[("a", 0, 50), ("b", 50, 50)]] * 3)
    page = visit(report(file, "--from", "40us", "--to", "80us", "--ranks", "1"), "view=timeline")
    assert "Call tree" not in page.views()
    assert drawn(page, "Usage") == close({("a", "1"): 10e-6, ("b", "1"): 30e-6})
    assert min(float(x) for _, x in page.chart("Time profile")) > 40e-6


@pytest.mark.release_only
def test_a_trace_beyond_the_cap_keeps_its_sums(visit):
    """600 ranks share 200 rows, 40 regions share 31 colours, and short calls share bins."""
    rng, tracks, totals = random.Random(1), [], Counter()
    for rank in range(600):
        tracks.append([])
        now = rng.randrange(1000)
        for _ in range(3000 if rank < 6 else 20):
            name, length = f"f{rng.randrange(40)}", rng.randrange(1, 300 if rank < 6 else 40_000)
            tracks[-1].append((name, now, length))
            totals[name, f"{rank - rank % 3}–{rank - rank % 3 + 2}"] += length / 3e6
            now += length + rng.randrange(9)
    page = visit(report(calls(tracks)), "view=timeline")
    assert "may be mixed in one bin" in page.card("Timeline").inner_text()
    found = drawn(page, "Usage")
    named = {name for name, _ in found}
    assert len(named) == 31
    expected = Counter()
    for (name, row), seconds in totals.items():
        expected[name if name in named else "other regions", row] += seconds
    assert found == pytest.approx(expected, rel=2e-3, abs=1e-6)


def test_a_trace_that_is_cut_off_is_an_error():
    file = calls([[("a", 0, 50)]]) / "0.json"
    assert "--from" in fails("report", file, "--from", "soon")
    assert "leave out --where a=b" in fails("report", file, "--from", "1us", "--where", "a=b")
    assert "0.json" in fails("report", write(file, file.read_text()[:-9]))
    assert not Path("report.html").exists()


@pytest.mark.release_only
@pytest.mark.parametrize(
    "trace",
    [
        "otf2/stencil4d-32",
        "chrome/kineto-two-ranks",
        "projections/hello-v3",
        "hpctoolkit/ping-pong",
    ],
)
def test_real_traces_open_in_every_view(visit, corpus, trace):
    page = visit(report(corpus / "../traces" / trace))
    assert "Loss" in page.findings()
    for view in page.views():
        page.go(view)
        assert page.page.locator("main :is(.card, .notice)").count() > 0


def test_without_javascript_it_has_the_pictures_and_the_waits(visit):
    page = visit(report(archive(*simulate(seed=1)[0])), java_script_enabled=False)
    assert page.page.get_by_role("img", name="Timeline").bounding_box()["height"] > 50
    assert page.page.get_by_role("img", name="Message matrix").bounding_box()["height"] > 50
    assert page.page.get_by_role("cell", name="late sender").count() > 0
