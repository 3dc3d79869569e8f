"""`compare`. Verdicts rest on figures and profiles that the programs print, never on the clock."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from gits import commit, enter_repository, git
from measuring import records, script
from profiles import per_rank, write
from support import ENVIRONMENT, PROGRAM, fails, read_csv, run, start, svg_texts

COST = ("--figure", r"cost [s]=cost (\S+)", "--metric", "cost", "--warmup", 0)


def compare(*args, status=0):
    done = start("compare", "--format", "json", *args)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)["benchmarks"], done.stderr


def hyperfine(name, **times):
    results = [{"command": command, "times": values} for command, values in times.items()]
    return write(name, json.dumps({"results": results}))


@pytest.mark.parametrize(
    ("new", "verdict", "status"), [(11, "slower", 1), (9, "faster", 0), (10.4, "unchanged", 0)]
)
def test_two_commands_get_a_verdict_from_the_fewest_pairs(new, verdict, status):
    (row,), _ = compare("--old", "echo cost 10", "--new", f"echo cost {new}", *COST, status=status)
    assert (row["verdict"], row["old"], row["new"], row["test"]) == (verdict, 10, new, "ranks")
    assert row["change"] == row["low"] == row["high"] == pytest.approx(new / 10 - 1)
    assert row["old_runs"] == row["new_runs"] == 8  # 2 / 2^8 is below 5% shared by five looks


def test_a_result_that_could_not_be_saved_is_not_measured():
    commands = ("--old", "touch ran", "--new", "touch ran")
    assert "there is no folder out" in fails("compare", *commands, "-o", "out/comparison.json")
    assert not Path("ran").exists()


def test_the_threshold_decides_what_matters():
    sides = ("--old", "echo cost 100", "--new", "echo cost 103", *COST, "--pairs", 6)
    assert compare(*sides, "--threshold", "2 %", status=1)[0][0]["verdict"] == "slower"
    assert "with its sign" in fails("compare", *sides, "--threshold", "0.02")


def test_less_of_a_rate_is_slower():
    rate = ("--figure", r"rate [GB/s]=(\d+)", "-m", "rate", "--pairs", 6, "--warmup", 0)
    (row,), _ = compare("--old", "echo 100", "--new", "echo 80", *rate, status=1)
    assert (row["verdict"], row["better"]) == ("slower", "higher")
    assert row["change"] == pytest.approx(-0.2)


def test_pairs_run_in_a_random_order_after_a_warm_up_of_both():
    app = script("app", "printf $1 >> order")
    start("compare", "--old", f"{app} o", "--new", f"{app} n", "--pairs", 20, "--seed", 1)
    order = Path("order").read_text()
    pairs = [order[i : i + 2] for i in range(0, len(order), 2)]
    assert len(pairs) == 21
    assert set(pairs) == {"on", "no"}


def test_only_the_unsettled_case_runs_on():
    app = script("app", "echo >> $1$2; echo cost $((100 + $1 * $2 * ($(wc -l < $1$2) % 3) * 4))")
    sides = ("--old", f"{app} 0 {{noisy}}", "--new", f"{app} 1 {{noisy}}")
    rows, _ = compare(*sides, "--param", "noisy=0,1", *COST)
    runs = {row["benchmark"]: (row["new_runs"], row["verdict"]) for row in rows}
    assert runs["app/noisy=0"] == (9, "unchanged")
    assert runs["app/noisy=1"][0] > 9


def test_a_spent_budget_is_inconclusive_and_says_so():
    (row,), notes = compare(
        "--old", "echo cost 1", "--new", "echo cost 2", *COST, "--budget", "1ms"
    )
    assert (row["verdict"], row["new_runs"], row["low"]) == ("inconclusive", 1, None)
    assert "--budget gives more" in notes


def test_the_regions_that_account_for_the_change_are_named():
    write("a.folded", "main 5\nmain;solve 50\nmain;io 20\nmain;halo 25\n")
    write("b.folded", "main 5\nmain;solve 80\nmain;io 21\nmain;halo 25\nmain;check 9\n")
    sides = [f"cp {name}.folded {{output}}/p" for name in "ab"]
    start("compare", "--old", sides[0], "--new", sides[1], "--profile", "{output}/p", "--pairs", 7,
          "-o", "c.json")  # fmt: skip
    rows = json.loads(Path("c.json").read_text())["benchmarks"]
    (row,) = (row for row in rows if row["metric"] != "time")
    assert row["regions"] == [
        {"region": "run/main/solve", "old": 50, "new": 80, "share": 30 / 40},
        {"region": "run/main/check", "old": 0, "new": 9, "share": 9 / 40},
    ]


@pytest.mark.parametrize("new", ["true", "false"])
def test_an_old_version_that_fails_is_an_error_that_keeps_its_log(new):
    message = fails("compare", "--old", script("app", "echo no mesh; exit 3"), "--new", new)
    assert f"the old version of {new} exited with 3: no mesh" in message
    assert Path(message.split()[-1]).read_text() == "no mesh\n"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--old", "true"], "give --old and --new"),
        (["a"], "two sets"),
        (["a", "b", "--probe"], "--probe is for runs that are made now"),
        (["--old", "true", "--new", "true", "--where", "a=1"], "--where is for two sets"),
        (["--old", "true", "--new", "true", "--build", "make"], "--build needs --ref"),
        (["--old", "cd a && true", "--new", "true"], "sh -c"),
        (["--old", "true", "--new", "true >/dev/null"], "sh -c"),
        (["--old", "true", "--new", "true", "--metric", "tme"], "'time'"),
        (["--ref", "main", "--", "true"], "git repository"),
    ],
)
def test_wrong_usage_is_named(args, message):
    assert message in fails("compare", *args)


def test_quoted_operators_are_text():
    (row,), _ = compare(
        "--old", "sh -c 'true && echo cost 1'", "--new", r'echo "a | b" \> cost 1', *COST
    )
    assert row["verdict"] == "unchanged"


@pytest.fixture
def project():
    enter_repository()
    script("app.in", "echo cost 10")
    first = commit()
    git("branch", "develop")
    return first


BUILD = ("--ref", "develop", "--build", "cp app.in app && chmod +x app", *COST, "--pairs", 6)


def test_a_reference_is_built_apart_and_uncommitted_changes_count(project):
    script("app.in", "echo cost 12")
    before = (
        git("status", "--porcelain", "--ignored"),
        git("worktree", "list"),
        git("stash", "list"),
    )
    (row,), _ = compare(*BUILD, "--records", "../kept", "--", "./app", status=1)
    assert (row["old"], row["new"]) == (10, 12)
    assert before == (git("status", "--porcelain", "--ignored"), git("worktree", "list"), "")
    assert not list(Path(ENVIRONMENT["XDG_CACHE_HOME"], "treering").iterdir())
    states = [
        {(r["git"]["commit"], r["git"]["dirty"]) for r in records(f"../kept/{side}")}
        for side in ("old", "new")
    ]
    assert states == [{(project, False)}, {(project, True)}]
    assert "exists" in fails("compare", *BUILD, "--records", "../kept", "--", "./app")


def test_a_campaign_runs_each_versions_own_files_and_may_be_younger(project):
    script("app.in", "echo cost 5")
    script("young", "echo cost 1")
    write("bench/c.campaign", "[old]\ncommand = {here}/../app\n[young]\ncommand = ./young\n")
    commit()
    (row,), notes = compare(*BUILD, "--campaign", "bench/c.campaign")
    assert (row["benchmark"], row["verdict"]) == ("old", "faster")
    assert "left out young" in notes


def test_submodules_have_each_versions_commit(project):
    enter_repository("library")
    commit(cost="cost 10")
    os.chdir("..")
    commit()
    git("branch", "-f", "develop")
    Path("library/cost").write_text("cost 20\n")
    (row,), _ = compare(*BUILD, "--", "cat", "library/cost", status=1)
    assert (row["old"], row["new"]) == (10, 20)
    assert len(git("-C", "library", "worktree", "list").splitlines()) == 1


def test_what_would_compare_a_program_with_itself_is_refused(project):
    assert "same program for both" in fails("compare", *BUILD, "--", Path("app.in").resolve())
    assert "no commit 'nope'" in fails("compare", "--ref", "nope", "--", "true")
    assert "exited with 7" in fails("compare", "--ref", "HEAD", "--build", "exit 7", "--", "true")
    assert len(git("worktree", "list").splitlines()) == 1


def test_an_interruption_removes_the_work_trees(project, tmp_path):
    build = f"touch {tmp_path}/building; sleep 60"
    command = [PROGRAM, "compare", "--ref", "develop", "--build", build, "--", "true"]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "building").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 128 + signal.SIGINT
    assert len(git("worktree", "list").splitlines()) == 1


def test_results_of_other_tools_are_matched_by_name():
    steady = [1 + i / 1000 for i in range(8)]
    old = hyperfine("old.json", a=steady, b=steady, gone=steady)
    new = hyperfine("new.json", b=[1.5 * t for t in steady], a=steady, young=steady)
    rows, notes = compare(old, new, status=1)
    assert [(row["benchmark"], row["verdict"]) for row in rows] == [
        ("gone", "missing"),
        ("b", "slower"),
        ("a", "unchanged"),
    ]
    assert rows[1]["change"] == pytest.approx(0.5)
    assert rows[1]["p_value"] == pytest.approx(2 / 12870)  # of all the ways to choose 8 of 16
    assert "only in new.json: young" in notes


def profiles(folder, sizes, compiler, factor):
    for size in sizes:
        for repeat in range(5):
            tree = f"main 1 {{solve {factor * size + repeat / 100} io 2}}"
            per_rank(f"{folder}/{size}-{repeat}.cali", tree, size=size, compiler=compiler)
    return folder


def test_profiles_are_matched_by_all_but_what_tells_the_sets_apart():
    rows, notes = compare(
        profiles("a", [1, 2], "gcc", 1), profiles("b", [1, 2], "clang", 2), status=1
    )
    assert [row["benchmark"] for row in rows] == ["profile (size=2)", "profile (size=1)"]
    assert [region["region"] for region in rows[0]["regions"]] == ["main/solve"]
    assert rows[0]["new"] - rows[0]["old"] == pytest.approx(2)
    assert "differ in compiler" in notes


def test_sizes_are_never_mixed_to_find_a_match():
    message = fails("compare", profiles("a", [1, 2], "gcc", 1), profiles("b", [3, 4], "gcc", 1))
    assert "no runs match" in message
    assert "size=3" in message


def test_single_runs_get_no_verdict_but_their_regions():
    old, new = per_rank("a.cali", "main 1 {solve 1}"), per_rank("b.cali", "main 1 {solve 3}")
    (row,), notes = compare(old, new)
    assert (row["verdict"], row["change"]) == ("inconclusive", pytest.approx(1))
    assert row["regions"][0]["region"] == "main/solve"
    assert "at least 3 runs" in notes


def test_every_output_has_the_result():
    old, new = (
        hyperfine("old.json", a=[1, 1.01, 1.02]),
        hyperfine("new.json", a=[0.5, 0.501, 0.502]),
    )
    shown = run("compare", old, new, "-o", "c.csv")
    assert "1 faster" in shown.stdout
    assert "too few to be ranked" in shown.stderr
    assert read_csv("c.csv")[0]["verdict"] == "faster"
    run("compare", old, new, "-o", "c.svg")
    assert {"1 faster", "a"} <= set(svg_texts("c.svg"))
    assert (
        "| 🟢 faster | `a` | `time` | 1.01 s | 501 ms |"
        in run("compare", old, new, "-f", "md").stdout
    )
