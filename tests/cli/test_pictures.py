"""Charts, flame graphs and exports."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from profiles import per_rank
from support import fails, run, svg_texts, values

POLYGON = "{http://www.w3.org/2000/svg}polygon"
BLUE, ORANGE = (0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)


@pytest.fixture
def runs():
    per_rank("runs/1.cali", "a 3, b 1")
    per_rank("runs/2.cali", *["a 3, b 1"] * 2)
    return "runs"


def shapes(file):
    """The fill and the extent of each shape that has a title."""
    found = {}
    for polygon in ElementTree.parse(file).iter(POLYGON):
        if len(polygon):
            xs, ys = zip(
                *(map(float, p.split(",")) for p in polygon.get("points").split()), strict=True
            )
            found[polygon[0].text] = (polygon.get("fill"), max(xs) - min(xs), max(ys) - min(ys))
    return found


def test_png_decodes_and_its_areas_are_in_proportion(runs):
    run("analyze", runs, "-o", "c.png", "--chart-figsize", 6, 4, "--disable-legend")
    with Image.open("c.png") as image:
        pixels = {colour: count for count, colour in image.getcolors(1 << 24)}
        assert (image.size, image.getpixel((0, 0))) == ((900, 600), (255, 255, 255))
        assert image.info["dpi"] == pytest.approx((150, 150), abs=0.02)
    assert pixels[BLUE] / pixels[ORANGE] == pytest.approx(3, rel=0.05)


def test_pdf(runs):
    run("analyze", runs, "-o", "c.pdf")
    assert Path("c.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("kind", ["area", "bar"])
def test_stacks_are_in_proportion(runs, kind):
    run("analyze", runs, "-o", "c.svg", "--chart-kind", kind)
    drawn = shapes("c.svg")
    assert drawn["a"][2] / drawn["b"][2] == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize(("kind", "has_lines"), [("line", True), ("scatter", False)])
def test_lines_and_markers(runs, kind, has_lines):
    run("analyze", runs, "-o", "c.svg", "--chart-kind", kind, "--disable-legend")
    svg = Path("c.svg").read_text()
    assert (svg.count('fill="#0072b2"'), 'stroke="#0072b2"' in svg) == (2, has_lines)


def test_labels_limits_and_log_axis(runs):
    labels = (
        "--chart-title",
        "T <&>",
        "--chart-xlabel",
        "X",
        "--chart-ylabel",
        "Y",
        "--disable-legend",
    )
    run(
        "analyze",
        runs,
        "-o",
        "c.svg",
        *labels,
        "--chart-yaxis-limits",
        0.5,
        16,
        "--yaxis-log",
        "--chart-fontsize",
        20,
    )
    assert svg_texts("c.svg") == ["T <&>", "0.5", "1", "2", "4", "8", "16", "Y", "1", "2", "X"]
    assert 'font-size="20.00"' in Path("c.svg").read_text()
    assert "MIN below MAX" in fails("analyze", runs, "--chart-yaxis-limits", 2, 1)


def test_long_names_stay_distinct_and_inside_the_picture():
    policy = "RAJA::policy::cuda::cuda_exec<" * 6
    names = [
        f"void RAJA::forall<{policy}{tag}, 256{'>' * 7}(Data const&)" for tag in ("Alpha", "Beta")
    ]
    run("analyze", per_rank("a.cali", {(name,): 1 for name in names}), "-o", "c.svg")
    entries = [text for text in svg_texts("c.svg") if "forall" in text]
    assert ["Beta" in entries[0], "Alpha" in entries[1]] == [True, True]
    assert max(map(len, entries)) < 60


def test_many_regions_get_one_entry_for_the_small_ones():
    run("analyze", per_rank("a.cali", {(f"r{i}",): i + 1 for i in range(50)}), "-o", "c.svg")
    assert {"r49", "r30", "30 smaller"} <= set(svg_texts("c.svg"))


@pytest.mark.parametrize("times", ["a 0", "a -1, b 2", "a 1e300, b 1e-300"])
@pytest.mark.parametrize("axis", [[], ["--yaxis-log"]])
def test_odd_values_still_draw(times, axis):
    run("analyze", per_rank("a.cali", times), "-o", "c.svg", *axis)
    assert not re.search(r"\b(nan|inf)\b", Path("c.svg").read_text())


def test_flame_widths_are_inclusive():
    run("flame", per_rank("a.cali", "main 1 {a 1 {<b> 2}}"), "-o", "f.svg")
    widths = {title: width for title, (_, width, _) in shapes("f.svg").items()}
    assert list(widths) == ["main: 4 s, 100.0%", "a: 3 s, 75.0%", "<b>: 2 s, 50.0%"]
    assert list(widths.values()) == pytest.approx([840, 630, 420], abs=1)


def test_differential_flame_keeps_what_vanished():
    run(
        "flame",
        "--diff",
        per_rank("old.cali", "main 1 {b 5}"),
        per_rank("new.cali", "main 1 {a 5}"),
        "-o",
        "f.svg",
    )
    assert {title: fill for title, (fill, _, _) in shapes("f.svg").items()} == {
        "main: 6 -> 6 s": "#ececec",
        "b: 5 -> absent s": "#4f9bd9",
        "a: absent -> 5 s": "#e8604c",
    }


def test_folded_export_reads_back():
    file = per_rank("a.cali", "main 1 {a 0.00000025 {b 3}}", "main 3")
    run("export", file, "-o", "a.folded")
    assert values("a.folded") == values(file)
    assert "exclusive" in fails("export", file, "--format", "folded", "--inclusive")


def test_dot_export():
    dot = run(
        "export", per_rank("a.cali", {("main",): 1, ("main", 'a"\\'): 2}), "--format", "dot"
    ).stdout
    assert r'n1 [label="a\"\\\ntime: 2 s\ntime (inc): 2 s"' in dot
    assert "n0 -> n1;" in dot
