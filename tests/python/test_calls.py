"""Errors, notes, threads, interruption, and what a notebook is given."""

import base64
import multiprocessing
import os
import re
import signal
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from profiles import per_rank, write
from support import fails, run
from writers import extrap

import treering


def test_the_version_is_the_programs():
    assert run("--version").stdout.split()[1] == treering.__version__


def test_errors_have_the_command_lines_messages(pair):
    write("cut.folded", "a 1\nb\n")
    with pytest.raises(treering.InputError) as caught:
        treering.read("cut.folded")
    assert fails("tree", "cut.folded") == f"treering: {caught.value}\n"
    with pytest.raises(treering.UsageError) as caught:
        pair.tree("tmie")
    assert fails("tree", "pair.cali", "-m", "tmie") == f"treering: {caught.value}\n"
    with pytest.raises(treering.UsageError, match="did you mean '--depth'"):
        pair.tree(dept=1)
    with pytest.raises(TypeError, match="a path or a study"):
        treering.read(3)
    with pytest.raises(ValueError, match="null character"):
        treering.read("pair.cali\0.gz")


def test_a_path_is_never_an_option():
    assert len(treering.read(per_rank("--quiet", "main 1"))) == 1


def test_notes_are_warnings_at_the_callers_line(sweep, capfd):
    with pytest.warns(treering.Note) as caught:
        sweep.flame()
    assert "means over 10 runs" in str(caught[0].message)
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sweep.flame(quiet=True)
    assert capfd.readouterr() == ("", "")


def test_no_option_outlasts_its_call(pair):
    before = str(pair.tree())
    pair.tree(depth=1, exclusive=True, threshold="50%", callers=False, reduce="max", sort=True)
    with pytest.raises(treering.UsageError):
        pair.tree(where="ranks=99", filter="time > 3", format="json")
    assert str(pair.tree()) == before


def test_threads_get_their_own_results(pair):
    def slowest(reduce):
        return pair.to_pandas(reduce=reduce)["time"].max()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(slowest, ["mean", "max", "min"] * 20)) == [4, 8, 2] * 20


def count_runs(folder):
    return len(treering.read(folder))


def test_a_forked_process_can_read(sweep):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_runs, ["sweep"]).get(timeout=60) == 10


@pytest.mark.release_only
def test_a_long_call_lets_python_run_and_can_be_interrupted(pair):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    points = [(2.0**i,) for i in range(2, 7)]
    kernels = extrap.measure(extrap.random_formulas(5000, seed=1), points, noise=0.05)
    study = treering.read(extrap.text(Path("input.txt"), "p", kernels))
    start = time.process_time()
    study.model(predict={"p": 256})
    whole = time.process_time() - start

    def interrupt_once_it_is_busy():  # which it could not, if the call held the GIL
        while time.process_time() - start < whole / 10:
            time.sleep(0.002)
        os.kill(os.getpid(), signal.SIGINT)

    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt_once_it_is_busy).start()
        study.model(predict={"p": 256})
    for thread in threading.enumerate():
        if thread.name == "treering":
            thread.join()
    assert len(pair.to_pandas()) == 4
    assert time.process_time() - start < whole * 0.7


def test_a_tree_in_a_notebook_keeps_names_as_text():
    study = treering.read(per_rank("a.cali", {("<script>",): 1}, tag="<i>"))
    assert "&lt;script&gt;" in study.tree()._repr_html_()
    for shown in (study.tree(), study):
        assert re.findall(r"<(\w+)", shown._repr_html_()) == ["pre"]


def texts(svg):
    return [e.text for e in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_charts(sweep, tmp_path):
    gcc = sweep.where(compiler="gcc")
    scaling = gcc.scaling("strong")
    (picture,) = re.findall(r'base64,([^"]+)', scaling._repr_html_())
    assert "ideal" in texts(base64.b64decode(picture))
    assert "work" in texts(gcc.chart()._repr_svg_())
    loss = scaling.chart(chart="loss", chart_title="Lost", chart_figsize=(6, 4))
    assert {"Lost", "sync"} <= set(texts(loss.svg))
    loss.save("loss.svg")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["loss.svg", "sweep"]
    assert (tmp_path / "loss.svg").read_text() == loss.svg
    with pytest.raises(treering.UsageError, match="draws no chart"):
        gcc.flat().chart()


def test_a_list_is_never_cut_to_its_last_item(pair):
    with pytest.raises(treering.UsageError, match="--depth can be given only once"):
        pair.tree(depth=[1, 2])


@pytest.mark.parametrize("several", [list, tuple, np.array])
def test_any_sequence_serves_for_an_option(sweep, several):
    gcc = sweep.where(compiler="gcc")
    assert {"p10", "p90"} <= set(gcc.stats(percentiles=several([10, 90]), quiet=True).to_pandas())
    assert 'width="432.00pt"' in gcc.chart(chart_figsize=several([6, 4]), quiet=np.True_).svg
    forecasts = gcc.model(predict={"ranks": several([64, 128])}).to_pandas()
    assert set(forecasts["ranks"]) == {64, 128}


def test_showing_a_result_leaves_its_file_alone(pair):
    result = pair.flat(output="flat.csv")
    written = Path("flat.csv").read_text()
    assert "solve" in str(result)
    assert len(result.to_json()) == len(result.to_pandas()) == written.count("\n") - 1
    assert Path("flat.csv").read_text() == written


def test_keywords_settle_what_a_table_leaves_open():
    write("t.dat", "# small\n1 2\n4 1\n# large\n1 10\n4 8\n")
    study = treering.read("t.dat", table=2, headings=["nodes", "score"], columns="alternatives")
    assert "80.0%" in str(study.scaling("weak", better="higher", ideal="constant"))
