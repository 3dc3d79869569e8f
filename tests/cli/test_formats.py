"""What holds for every format: one profile, written in each, reads back as the same numbers."""

import gzip
from pathlib import Path

import pytest
from profiles import per_rank
from support import ask, fails, read_csv, run, start, values
from writers.all import BY_RANK, GRAPHS, MEANS, WRITERS
from writers.graphs import Graph
from writers.model import Profile, random_profile

NAMES = ["solve", "halo exchange", 'say "hi"', "vec<a, b>::at [3] & co", "größe", "a\\qb"]


def expected(rows, reduce):
    return pytest.approx({"/".join(path): getattr(row, reduce)() for path, row in rows.items()})


def files_of(path):
    return sorted(path.iterdir()) if path.is_dir() else [path]


@pytest.mark.parametrize("name", BY_RANK | MEANS)
@pytest.mark.parametrize("seed", [1, 2])
def test_both_views_read_back(name, seed):
    profile = random_profile(seed, 30, 4, NAMES)
    path = WRITERS[name](Path("run"), profile)
    for reduce in ("mean", "max") if name in BY_RANK else ("mean",):
        assert values(path, "-m", "time (exc)", "--reduce", reduce) == expected(
            profile.exclusive, reduce
        )
        assert values(path, "-m", "time (inc)", "--reduce", reduce) == expected(
            profile.inclusive, reduce
        )


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_call_graphs_totals_are_exact_and_its_tree_loses_nothing(name, seed):
    profile = random_profile(seed, 40, 1, NAMES)
    graph, path = Graph(profile), GRAPHS[name](Path("run"), profile)
    flat = {row["name"]: list(row["metrics"].values()) for row in ask("flat", path)}
    assert flat == {f: [graph.own[f], graph.inclusive[f]] for f in graph.own}

    shared_out = dict.fromkeys(graph.own, 0)
    for row in ask("table", path):
        shared_out[row["path"][-1]] += next(iter(row["metrics"].values()))
    assert shared_out == pytest.approx(graph.own)
    assert "this tree is an estimate" in run("tree", path).stderr


@pytest.mark.parametrize("name", WRITERS)
def test_every_command_takes_it(name):
    paths = [WRITERS[name](Path(f"r{i}"), random_profile(1, 8, 2)) for i in (1, 2)]
    for command in (["info"], ["tree"], ["flat"], ["stats"], ["diff"], ["flame", "-o", "f.svg"]):
        run(*command, *paths)
    if name in BY_RANK:
        assert len(ask("imbalance", paths[0])) == 8


@pytest.mark.parametrize("name", WRITERS)
def test_gzip_changes_nothing(name):
    path = WRITERS[name](Path("run"), random_profile(1, 8, 2))
    before = values(path)
    for file in files_of(path):
        Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    assert values(path if path.is_dir() else f"{path}.gz") == before


@pytest.mark.parametrize("name", [name for name in WRITERS if "table" not in name])
def test_a_cut_off_file_is_refused(name):
    path = WRITERS[name](Path("run"), random_profile(1, 8, 2))
    for file in files_of(path):
        whole = file.read_bytes()
        size = len(whole.rstrip(b"\0"))  # a tar file's padding holds nothing
        for kept in (0, 5, size // 3, size // 2, size - 30):
            file.write_bytes(whole[:kept])
            assert str(file.parent) in fails("table", path), kept
        file.write_bytes(whole)


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_never_crashes(name):
    path = WRITERS[name](Path("run"), random_profile(1, 5, 2))
    for file in files_of(path)[-2:]:
        whole = file.read_bytes()
        size = len(whole.rstrip(b"\0"))
        for place in range(3, size, size // 7):
            file.write_bytes(whole[:place] + b"\xff\xff\xff\x7f" + whole[place + 4 :])
            assert start("table", path).returncode in (0, 2), place
        file.write_bytes(whole)


def test_a_cube_study_gives_the_same_views_as_a_caliper_one():
    for ranks in (2, 4, 8):
        times = random_profile(1, 12, 8).exclusive
        profile = Profile(
            {p: row[:ranks] // (1 if len(p) == 2 else ranks) + 1 for p, row in times.items()}
        )
        WRITERS["cube"](Path(f"cube/app.p{ranks}.r1"), profile)
        trees = [{p: row[r] for p, row in profile.exclusive.items()} for r in range(ranks)]
        per_rank(f"cali/app.p{ranks}.r1/profile.cali", *trees, p=ranks)

    def views(study):
        chosen = ["-m", "time (exc)"]
        run("analyze", study, "-x", "p", *chosen, "--output-dir", f"{study}-out")
        (table,) = Path(f"{study}-out").glob("*.csv")
        stacked = [(row["p"], row["path"], row["min"]) for row in read_csv(table)]
        scaling = ask("scaling", study, "-x", "p", "--scaling", "strong")
        diff = ask("diff", f"{study}/app.p2.r1", f"{study}/app.p8.r1", *chosen)
        return stacked, scaling, diff

    cube, cali = views("cube"), views("cali")
    assert len(cube[0]) == 3 * 12
    assert cube == cali


def test_patterns_and_meta_supply_metadata():
    for ranks, size in ((1, "small"), (8, "small"), (27, "large")):
        WRITERS["pyinstrument"](Path("runs"), random_profile(1, 3, 1)).rename(
            f"runs/app-{size}-{ranks}cores.json"
        )

    def metadata(*args):
        found = [r["metadata"] for r in ask("info", *args)["runs"]]
        return sorted((m["ranks"], m.get("size"), m.get("host")) for m in found)

    every = [(1, "small", "a=b"), (8, "small", "a=b"), (27, "large", "a=b")]
    assert metadata("runs/app-{size}-{ranks}cores.json", "--meta", "host=a=b") == every
    assert metadata("runs", "--pattern", "app-small-{ranks}cores.json") == [
        (1, None, None),
        (8, None, None),
    ]
    assert "no file or folder fits" in fails("info", "runs/other-{ranks}.json")
    assert "--meta takes KEY=VALUE" in fails("info", "runs", "--meta", "host")
    assert "replaces the file's own" in run("info", "runs", "--meta", "sample_count=1").stderr
