"""The same answers as Hatchet, Thicket and pycubexr, on real files."""

import json

import pytest
from profiles import per_rank
from pytest import approx
from support import ask, by_path, run, values

pytestmark = [pytest.mark.release_only, pytest.mark.filterwarnings("ignore")]

LULESH = "caliper-json/lulesh-weak-scaling/lulesh-annotation-profile-{}cores.json"


@pytest.fixture
def hatchet():
    import hatchet

    return hatchet


@pytest.fixture
def thicket():
    import thicket

    return thicket


def path_of(node):
    return "/".join(step.frame["name"] for step in node.paths()[0])


def column(series):
    return approx({path_of(node): value for node, value in series.items()}, rel=1e-6, abs=1e-9)


def read_mean(hatchet, file):
    frame = hatchet.GraphFrame.from_caliper(str(file), node_ordering=False)
    frame.drop_index_levels("mean")
    return frame


def test_flat_profile_by_module_and_by_name(hatchet, corpus):
    for name, key in (
        ("caliper-json/cpi-callpath/cpi-callpath-profile.json", "module"),
        (LULESH.format(8), "name"),
    ):
        frame = hatchet.GraphFrame.from_caliper(str(corpus / name), node_ordering=False).dataframe
        expected = {k: v for k, v in frame.groupby(key)["time"].sum().items() if v}
        rows = ask("flat", corpus / name, "--by", key, "--reduce", "sum", "-m", "time")
        ours = {row["name"]: next(iter(row["metrics"].values())) for row in rows}
        assert {k: v for k, v in ours.items() if v} == approx(expected)


def test_imbalance(hatchet, corpus):
    file = corpus / LULESH.format(64)
    frame = hatchet.GraphFrame.from_caliper(str(file), node_ordering=False)
    for node in frame.graph.traverse():  # this reader leaves the parents out
        for child in node.children:
            child.parents = [node]
    times = frame.dataframe["time"].groupby(level="node")
    assert by_path(ask("imbalance", file), "imbalance") == column(times.max() / times.mean())


def test_diff(hatchet, corpus):
    old, new = corpus / LULESH.format(27), corpus / LULESH.format(64)
    change = read_mean(hatchet, new) - read_mean(hatchet, old)
    assert by_path(ask("diff", old, new), "change") == column(change.dataframe["time"])


def test_filter_and_squash(hatchet, corpus):
    file = corpus / LULESH.format(27)
    kept = read_mean(hatchet, file).filter(lambda row: row["time"] > 50_000, num_procs=1).dataframe
    options = (file, "--filter", "time > 50000", "--dropped", "discard")
    assert values(*options, "-m", "time") == column(kept["time"])
    assert values(*options, "-m", "time (inc)") == column(kept["time (inc)"])


@pytest.mark.parametrize(
    "query",
    [
        'MATCH (".", p)->("*") WHERE p."name" = "LagrangeElements"',
        'MATCH (p)->("*")->(q) WHERE p."name" = "LagrangeNodal" AND q."name" STARTS WITH "MPI"',
        'MATCH (p)->(q) WHERE p."name" =~ "Calc.*Elems" AND q."time" > 100000',
        'MATCH (p) WHERE p."time (inc)" >= 1000000 AND NOT p."name" =~ "Calc" OR p."depth" = 1',
        '{MATCH (p) WHERE p IS LEAF} XOR {MATCH (p) WHERE p."name" ENDS WITH "Elems"}',
        [{"name": "lulesh.cycle"}, 2, ["*", {"time (inc)": "> 500000"}]],
        [["+", {"name": "Lagrange.*"}], {"name": "Calc.*"}],
    ],
    ids=str,
)
def test_queries(hatchet, corpus, query):
    file = corpus / LULESH.format(27)
    text = query if isinstance(query, str) else json.dumps(query)
    theirs = (
        query if isinstance(query, str) else [tuple(s) if isinstance(s, list) else s for s in query]
    )
    kept = read_mean(hatchet, file).filter(theirs, num_procs=1).dataframe
    assert values(file, "--query", text, "-m", "time") == column(kept["time"])


def test_hatchet_reads_the_export(hatchet):
    exported = run(
        "export", per_rank("a.cali", "main 1 {a 2 {b 3}}, other 4"), "--format", "hatchet"
    ).stdout
    frame = hatchet.GraphFrame.from_json(exported)
    assert column(frame.dataframe["time (inc)"]) == {
        "main": 6,
        "main/a": 5,
        "main/a/b": 3,
        "other": 4,
    }
    assert (frame.exc_metrics, frame.inc_metrics) == (["time"], ["time (inc)"])


def test_statistics_across_runs(thicket, corpus):
    folder, metric = corpus / "caliper/lulesh-weak-scaling", "Avg time/rank"
    ensemble = thicket.Thicket.from_caliperreader(
        sorted(map(str, folder.iterdir())), disable_tqdm=True
    )
    for name in ("mean", "median", "std", "variance", "minimum", "maximum", "percentiles"):
        getattr(thicket.stats, name)(ensemble, columns=[metric])
    thicket.stats.correlation_nodewise(ensemble, metric, "Max time/rank", correlation="pearson")
    theirs = ensemble.statsframe.dataframe

    rows = ask("stats", folder)
    suffixes = {
        "stddev": "std",
        "variance": "var",
        "p25": "percentiles_25",
        "p75": "percentiles_75",
    }
    for key in ("mean", "median", "min", "max", *suffixes):
        assert by_path(rows, key) == column(theirs[f"{metric}_{suffixes.get(key, key)}"])
    rows = ask("stats", folder, "--correlate", "-m", metric, "-m", "Max time/rank")
    assert by_path(rows, "pearson") == column(theirs[f"{metric}_vs_Max time/rank pearson"])


def test_group_means_and_intersection(thicket, corpus):
    folder = corpus / "caliper/rajaperf-cuda/clang10.0.1_nvcc10.2.89_1048576"
    files = sorted(map(str, folder.rglob("*.cali")))
    ensemble = thicket.Thicket.from_caliperreader(files, intersection=True, disable_tqdm=True)
    group = (
        ensemble.groupby("tuning")["block_256"].dataframe["Total time"].groupby(level="node").mean()
    )
    rows = ask(
        "table", folder, "--trees", "intersection", "--group-by", "tuning", "-m", "Total time"
    )
    assert by_path(row for row in rows if row["run"] == "tuning=block_256") == column(group)


@pytest.mark.parametrize("case", ["bt-mz-bad-checksum", "fastest-p16", "time-p4"])
def test_every_time_in_a_cube_report(corpus, case):
    from pycubexr import CubexParser

    (file,) = (corpus / "cube" / case).glob("*.cubex")
    theirs = {}
    with CubexParser(file) as report:
        times = report.get_metric_values(report.get_metric_by_name("time"))
        pending = [(root, "") for root in report.get_root_cnodes()]
        for cnode, above in pending:
            path = above + report.get_region(cnode).name
            own = times.cnode_values(cnode, convert_to_exclusive=True)
            theirs[path] = theirs.get(path, 0) + own.sum()
            pending += [(child, path + "/") for child in cnode.get_children()]
    assert values(file, "-m", "time", "--exclusive", "--reduce", "sum") == approx(theirs, abs=1e-8)
