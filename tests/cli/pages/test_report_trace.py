"""The page of a trace. Times are microseconds."""

import json
import random
import re
import shlex
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from browsers import PHONE
from browsing import close, column, only, report
from pytest import approx
from support import ask, fails, run
from tracing import archive, simulate
from writers import gpu
from writers.model import save
from writers.otf2 import collective, send
from writers.traces import call

LANE = 17  # pixels


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("traces")


def archive_in(folder, *tracks):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return archive(*tracks).resolve()


def slices_in(folder, tracks):
    """A Chrome trace with a rank for each list of (name, start, length)."""
    for rank, track in enumerate(tracks):
        events = [
            {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length}
            for name, start, length in track
        ]
        content = {"distributedInfo": {"rank": rank}, "traceEvents": events}
        save(folder / f"{rank}.json", json.dumps(content))
    return folder


@pytest.fixture(scope="module")
def exchange(folder):
    """Rank 0 posts two receives, and completes the second first."""
    posts = [
        call("MPI_Irecv", start, start + 3.94, ("MpiIrecvRequest", start, request))
        for request, start in enumerate([10, 20])
    ]
    second = call("MPI_Wait", 30, 62, ("MpiIrecv", 62, 1, 0, 7, 2048, 1))
    first = call("MPI_Wait", 64, 70, ("MpiIrecv", 70, 1, 0, 7, 1024, 0))
    sends = send(40, 45, 0, 7, 1024), send(55, 60, 0, 7, 2048)
    return archive_in(
        folder,
        call("main", 0, 100, *posts, second, first, collective("Allreduce", 80, 100)),
        call("main", 0, 100, call("solve", 0, 40), *sends, collective("Allreduce", 90, 100)),
    )


@pytest.fixture(scope="module")
def program(folder):
    return archive_in(folder, *simulate(seed=1)[0])


def state(page):
    return {
        key: values[0] for key, values in parse_qs(page.page.evaluate("location.hash")[1:]).items()
    }


def point(page, part, y):
    """`part` of the way along the time axis, and `y` pixels below it."""
    page.wait()
    page.page.locator("#timeline canvas").wait_for()
    box = page.page.evaluate("""() => {
        document.getElementById("timeline").scrollIntoView({block: "nearest"});
        return document.querySelector("#timeline foreignObject").getBoundingClientRect().toJSON();
    }""")
    return box["x"] + part * box["width"], box["y"] + y


def hover(page, part, y):
    page.page.mouse.move(*point(page, part, y))
    page.wait()
    return page.tip()


def details(page):
    page.wait()
    panel = page.page.locator("#call")
    names, values = (panel.locator(tag).all_text_contents() for tag in ("dt", "dd"))
    return {"name": panel.locator("h3").text_content()} | dict(zip(names, values, strict=True))


def follow(page, text):
    page.page.get_by_role("link", name=text).first.click()
    page.wait()


def subtitle(page):
    return page.card("Timeline").locator(".subtitle").text_content()


def regions(page, title="exclusive, summed over ranks [s]"):
    return column(page.csv("Regions"), title)


def flat(trace, *options):
    rows = ask("trace", "flat", trace, *options)
    return {row["name"]: row["exclusive_s"] for row in rows if row["exclusive_s"] > 0}


def test_a_call_tells_its_times_and_its_message_and_leads_to_the_other_end(look, exchange):
    page = look(exchange, state="view=timeline")
    facts = {"rank": "0", "start": "0.00001 s", "duration": "3.94 µs"}
    message = {"receives": "1,024 bytes from rank 1, tag 7"}
    assert hover(page, 0.12, LANE + 8) == ("MPI_Irecv", facts | message)
    assert hover(page, 0.9, LANE + 8)[1]["collective"] == "8 bytes, 2 ranks"
    assert hover(page, 0.5, 8)[1]["exclusive"] == "34.12 µs"  # 100 - 2 * 3.94 - 32 - 6 - 20
    assert page.page.locator("#timeline .messages circle").count() == 2

    page.page.mouse.click(*point(page, 0.22, LANE + 8))
    assert details(page)["receives"] == (
        "2,048 bytes from rank 1, tag 7 · completed in MPI_Wait at 0.000062 s"
        " · sent in MPI_Send on rank 1 at 0.000055 s"
    )
    page.press("Zoom to it")
    assert subtitle(page).startswith("7.88 µs of the trace's 100 µs")
    follow(page, "sent in MPI_Send")
    sent = details(page)
    assert (sent["rank"], sent["start"], sent["called from"]) == ("1", "0.000055 s", "main")
    page.press("Previous call")
    page.reload("0.00004+MPI_Send")
    assert details(page)["sends"].startswith("1,024 bytes to rank 0, tag 7 · received in MPI_Wait")
    for _ in range(2):
        page.page.go_back()
    assert (details(page)["name"], subtitle(page)[:7]) == ("MPI_Irecv", "7.88 µs")

    page.page.get_by_label("Find a region").fill("mpi_wai")
    page.page.keyboard.press("Enter")
    assert (details(page)["name"], details(page)["duration"]) == ("MPI_Wait", "32 µs")


@only("chromium")
def test_a_link_to_what_the_trace_lacks_says_so(look, exchange):
    page = look(exchange, state="view=timeline&ranks=5&call=0 0.00001 gone&start=1&end=2")
    assert all(text in page.notices() for text in ("no rank “5”", "gone”", "starts at “1”"))
    page.page.evaluate("location.hash = 'view=timeline&call=1 0.00001 MPI_Irecv'")
    page.page.get_by_text("Rank 1 has no such call at 0.00001 s").wait_for()


def test_the_profiles_follow_the_zoom_and_the_ranks(look, program):
    page = look(program, state="view=timeline")
    assert regions(page) == close(flat(program))

    page.page.mouse.move(*point(page, 0.25, 8))
    page.page.mouse.down()
    page.page.mouse.move(*point(page, 0.5, 8))
    page.page.mouse.up()
    start, end = (float(state(page)[key]) for key in ("start", "end"))
    duration = ask("trace", "info", program)["duration_s"]
    assert [start / duration, end / duration] == approx([0.25, 0.5], abs=0.002)
    page.page.get_by_label("Ranks", exact=True).fill("0, 2-3")
    page.page.keyboard.press("Enter")
    options = ("--from", start, "--to", end, "--ranks", "0,2-3")
    assert regions(page) == close(flat(program, *options))
    usage = ask("trace", "usage", program, *options)
    assert {key: share for key, share in page.chart("Usage").items() if share > 0} == close(
        {(r["name"], str(r["rank"])): r["share"] for r in usage if not r["name"].startswith("(")}
    )
    work = [share for (name, _), share in page.chart("Time profile").items() if name == "work"]
    rows = ask("trace", "time-profile", program, "--intervals", len(work), *options)
    shares = {r["from_s"]: 0 for r in rows} | {
        r["from_s"]: r["share"] for r in rows if r["name"] == "work"
    }
    assert work == approx(list(shares.values()), abs=0.02)
    name, text = page.save("Regions", "CSV")
    assert "ranks=0-2-3" in name and f"{start:.9f}".rstrip("0") + " s to" in text


def test_waits_messages_and_efficiency_are_those_of_the_command_line(look, program):
    page = look(program)
    assert page.views() == ["Findings", "Timeline", "Waits", "Call tree"]
    loss = ask("trace", program)["loss"]["finding"]
    assert page.findings()["Loss"] == f"{loss} Losses are sums over the ranks."
    page.go("Waits")
    rows, expected = page.csv("Waits"), ask("trace", "waits", program)
    words = {"wait_at_nxn": "wait in an all-to-all", "wait_at_barrier": "wait at a barrier"}
    assert [(r["kind"], int(r["rank"]), int(r["waits for rank"])) for r in rows] == [
        (words.get(r["state"], r["state"].replace("_", " ")), r["rank"], r["caused_by"])
        for r in expected
    ]
    assert [float(r["waiting [s]"]) for r in rows] == close([r["wait_s"] for r in expected])
    causes = ask("trace", "causes", program)
    assert [(int(r["rank"]), float(r["all others wait [s]"])) for r in page.csv("Causes")] == [
        (r["rank"], close(r["cost_s"])) for r in causes
    ]
    assert column(page.csv("What mending would save"), "if balanced [s]") == close(
        {r["name"]: r["balanced_s"] for r in ask("trace", "what-if", program)}
    )
    assert "nxn" not in page.page.locator("main").text_content()
    shares = column(page.csv("Efficiency"), "value", "efficiency")
    assert list(shares.values()) == close(list(ask("trace", "efficiency", program).values())[:5])
    sent = {(str(r["from"]), str(r["to"])): r["bytes"] for r in ask("trace", "messages", program)}
    assert {(r["from"], r["to"]): int(r["bytes"]) for r in page.csv("Messages")} == sent
    for key in ("ArrowRight", "ArrowRight"):
        page.page.locator("#matrix").press(key)
    assert page.tip() == ("From 0 to 1", {"bytes": str(sent["0", "1"])})


def test_a_wait_and_its_cause_lead_to_their_worst_instances(look, exchange):
    """Rank 0 waits from 30 until the second send at 55, and from 80 until rank 1 arrives at 90."""
    page = look(exchange, state="view=waits")
    page.card("Waits").get_by_role("link", name="25 µs").click()
    assert (
        "rank 0 waits 25 µs for rank 1, from 0.00003 s on"
        in page.page.locator("#mark").text_content()
    )
    assert (details(page)["name"], subtitle(page)[:5]) == ("MPI_Wait", "50 µs")
    assert page.page.evaluate("document.activeElement.id") == "timeline"
    page.page.go_back()
    page.card("Causes").locator("tr", has_text="solve").get_by_role("link").click()
    assert "40 µs on rank 1, from 0 s on" in page.page.locator("#mark").text_content()


@only("chromium")
def test_a_loss_that_is_no_wait_leads_to_the_longest_call_of_its_path(look, folder):
    halo = [("halo", 0, 100), ("MPI_Send", 0, 20), ("MPI_Send", 30, 30), ("MPI_Send", 70, 25)]
    page = look(slices_in(folder / "loss", [[*halo, ("output", 100, 50), ("MPI_Send", 100, 40)]]))
    assert "MPI_Send (called from halo)" in page.findings()["Loss"]
    follow(page, "Show")
    assert (details(page)["duration"], details(page)["called from"]) == ("30 µs", "halo")


@only("chromium")
def test_fingers_and_the_wheel_zoom_and_pan(look, exchange):
    page = look(exchange, state="view=timeline")
    (left, y), (right, _) = point(page, 0, 8), point(page, 1, 8)
    tools = page.page.context.new_cdp_session(page.page)

    def touch(*moves):
        for kind, parts in zip(("Start", "Move", "End"), (*moves, ()), strict=True):
            points = [{"x": left + at * (right - left), "y": y} for at in parts]
            tools.send("Input.dispatchTouchEvent", {"type": "touch" + kind, "touchPoints": points})

    def shows(start, end):
        page.page.get_by_text(re.compile(f"From {start} s to {end} s")).wait_for()

    touch((0.4, 0.6), (0.3, 0.7))
    shows("0.000025", "0.000075")
    touch((0.5,), (0.3,))
    shows("0.000035", "0.000085")
    page.page.mouse.move(left + 0.5 * (right - left), y)
    page.page.keyboard.down("Control")
    page.page.mouse.wheel(0, -100)
    page.page.keyboard.up("Control")
    shows(r"0.000047\d*", r"0.000072\d*")


@only("chromium")
def test_waits_are_found_for_the_timelines_window(look, program):
    page = look(program, state="view=waits&start=0.1&end=0.2")
    page.press("The timeline's 100 ms")
    if page.is_served:
        expected = ask("trace", "waits", program, "--from", 0.1, "--to", 0.2)
        found = [float(row["waiting [s]"]) for row in page.csv("Waits")]
        assert found == close([row["wait_s"] for row in expected])
    else:
        assert "treering serve" in page.notices() and "--from 0.1 --to 0.2" in page.notices()


@pytest.fixture(scope="module")
def kernels(folder):
    """The GPU idles from 660 to 1,050, until the host launches more."""
    run = [
        gpu.Activity("copy", 100, 150, launched=0),
        gpu.Activity("compute", 160, 460, launched=10),
        gpu.Activity("communication", 360, 660, launched=20, stream=8),
        gpu.Activity("compute", 1050, 1100, launched=1040),
    ]
    return gpu.kineto(folder / "gpu", run)


def test_a_gpus_time_is_that_of_the_command_line_and_its_kernels_are_named(look, kernels):
    page = look(kernels)
    assert page.views() == ["Findings", "Timeline", "GPU", "Call tree"]
    assert page.findings()["GPU"] == ask("trace", kernels)["loss"]["finding"]
    follow(page, "Show")
    assert "390 µs on rank 0" in page.page.locator("#mark").text_content()

    page.go("GPU")
    (row,) = page.csv("Time of each GPU")
    parts = {"compute": 0.35, "exposed communication": 0.2, "exposed copy": 0.05, "host wait": 0.39}
    assert {part: float(row[part]) for part in parts} == close(parts)
    expected = {r["name"]: r["time_s"] for r in ask("trace", "gpu", kernels, "--by", "kernel")}
    rows = page.csv("Kernels and copies")
    assert column(rows, "time, summed over GPUs [s]", "name") == close(expected)
    page.card("Kernels and copies").locator("tr", has_text="nccl").get_by_role("link").click()
    chosen = details(page)
    assert (chosen["name"], chosen["duration"]) == (gpu.NCCL, "300 µs")
    page.page.locator("#timeline text", has_text="nccl").wait_for()
    follow(page, "340 µs earlier")
    assert details(page)["start"] == "0.00002 s"


@only("chromium")
def test_the_timeline_paints_each_region_where_it_ran(look, folder):
    tracks = [[("a", 0, 50), ("b", 50, 50)], [("b", 0, 25), ("a", 75, 25)]]
    page = look(slices_in(folder / "painted", tracks), state="view=timeline")

    def pixels():
        page.wait()
        return page.page.locator("#timeline canvas").evaluate("""canvas => {
            const copy = new OffscreenCanvas(100, 4).getContext("2d", {willReadFrequently: true});
            copy.imageSmoothingEnabled = false;
            copy.drawImage(canvas, 0, 0, 100, 4);
            const at = (x, y) => copy.getImageData(x, y, 1, 1).data.join(", ");
            return [0, 3].map(y => [10, 40, 60, 90].map(x => at(x, y)));
        }""")

    swatches = page.card("Timeline").locator(".swatch")
    a, b = (s.evaluate("s => s.style.background")[4:-1] + ", 255" for s in swatches.all())
    none = "0, 0, 0, 0"
    for layout in ("Call stacks", "Innermost call"):
        page.press(layout)
        assert pixels() == [[a, a, b, b], [b, none, none, a]]
    page.press("Zoom in")
    assert pixels() == [[a, a, b, b], [none] * 4]
    page.press("a", page.card("Timeline"))
    assert pixels()[0] == [none, none, b, b]
    assert page.svg("Timeline").find(".//{*}image").get("href").startswith("data:image/png")
    page.page.set_viewport_size(PHONE)
    page.page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


@only("chromium")
def test_an_excerpt_keeps_the_times_of_the_trace_and_of_its_calls(look, folder):
    trace = slices_in(folder / "excerpt", [[("a", 0, 50), ("b", 50, 50)]] * 3)
    page = look(trace, "--from", "40us", "--to", "80us", "--ranks", "1", state="view=timeline")
    assert "Call tree" not in page.views()
    assert regions(page) == close({"a": 10e-6, "b": 30e-6})
    assert hover(page, 0.1, 8) == ("a", {"rank": "1", "start": "0 s", "duration": "50 µs"})


@pytest.fixture(scope="module")
def crowd(folder):
    """More than a file has room for. Rank 1 has one call of 2 microseconds, at 5,000."""
    rng, tracks = random.Random(1), []
    for rank in range(200):
        steps = range(0, 1_000_000, 20 if rank < 3 else 50_000)
        tracks.append([(f"f{rng.randrange(40)}", now, rng.randrange(5, 20)) for now in steps])
    tracks[1][250] = ("needle", 5000, 2)
    return slices_in(folder / "crowd", tracks), tracks


@pytest.mark.release_only
@only("chromium")
def test_a_large_trace_keeps_its_sums_and_a_file_names_the_commands_for_more(look, crowd):
    trace, tracks = crowd
    page = look(trace, state="view=timeline")
    totals = Counter()
    for name, _, length in (one for track in tracks for one in track):
        totals[name] += length / 1e6
    assert regions(page) == close(totals)
    assert "A row mixes up to 2 ranks" in subtitle(page) and not page.notices()

    page.page.mouse.click(*point(page, 0.5, 1))
    assert state(page)["ranks"] == "0-1"
    page.page.get_by_role("link", name="2 µs", exact=True).wait_for(state="attached")
    page.page.get_by_label("Find a region").fill("needle")
    page.page.keyboard.press("Enter")
    if not page.is_served:
        assert "has no rows of single ranks" in page.notices()
        serve, narrow = page.page.locator(".lacking .command").all_text_contents()
        assert serve == f"treering serve {trace}"
        run(*shlex.split(narrow)[1:])
        page.open(Path("chosen.html").resolve().as_uri(), page.page.url.split("#")[1])
    assert (details(page)["name"], details(page)["duration"]) == ("needle", "2 µs")


def test_a_trace_that_is_cut_off_is_an_error():
    file = slices_in(Path("trace"), [[("a", 0, 50)]]) / "0.json"
    assert "--from" in fails("report", file, "--from", "soon")
    assert "leave out --where a=b" in fails("report", file, "--from", "1us", "--where", "a=b")
    assert "0.json" in fails("report", save(file, file.read_text()[:-9]))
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
def test_real_traces_show_their_loss_and_open_in_every_view(visit, corpus, trace):
    page = visit(report(corpus / "../traces" / trace))
    follow(page, "Show")
    assert page.page.locator("#mark").count() == 1 and "This page has no" not in page.notices()
    for view in page.views():
        page.go(view)
        assert page.page.locator("main .card").count() > 0


def test_without_javascript_it_has_the_pictures_and_the_waits(visit, program):
    page = visit(report(program), java_script_enabled=False)
    assert page.page.get_by_role("img", name="Timeline").bounding_box()["height"] > 50
    assert page.page.get_by_role("img", name="Message matrix").bounding_box()["height"] > 50
    assert page.page.get_by_role("cell", name="late sender").count() > 0


def test_a_loss_says_that_it_leaves_out_the_start_of_mpi(visit, tmp_path):
    def rank(work):
        barrier = collective("Barrier", 900 + work, 1000)
        return [*call("MPI_Init", 0, 900), *call("work", 900, 900 + work), *barrier]

    found = visit(report(archive_in(tmp_path, rank(10), rank(90)))).findings()
    assert "80 µs, 40% of the ranks' time" in found["Loss"]  # of 2 × 100 µs
    assert found["Loss"].endswith("Losses are sums over the ranks, without MPI's start and end.")
    assert "MPI_Init costs most: 900 µs by itself, 90%" in found["Cost"]


def test_a_trace_without_messages_says_why_it_has_no_waits(visit, tmp_path):
    ranks = slices_in(tmp_path / "ranks", [[("work", 0, 5), ("MPI_Recv", 5, 5)]] * 2)
    assert (
        visit(report(ranks), "view=waits").notices().startswith("Who waited cannot be told: mess")
    )
