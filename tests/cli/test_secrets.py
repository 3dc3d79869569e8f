"""No secret reaches a record, a store, a page, an export or a comment. All here are made up."""

import base64
import hashlib
import json
import re
import zlib
from pathlib import Path

import pytest
from measuring import ONCE, records, script
from profiles import per_rank, write
from support import ENVIRONMENT, ROOT, ask, fails, run, start
from writers.traces import projections


def content(path):
    """With a page's data and pictures unpacked."""
    text = path.read_bytes()
    pictures = re.findall(rb'svg\+xml;base64,([^"]+)', text)
    data = re.findall(rb'octet-stream">([^<]+)', text)
    parts = [
        *map(base64.b64decode, pictures),
        *(zlib.decompress(base64.b64decode(d)) for d in data),
    ]
    return b"".join([re.sub(rb"[\w+/]{200,}", b"", text), *parts])


def leaks(*places):
    """The files at or below these places whose name or content has a secret."""
    found = [path for place in map(Path, places) for path in (place, *place.rglob("*"))]
    files = [path for path in found if path.is_file() and ".work" not in path.parts]
    assert files
    return [path for path in files if "FAKE" in str(path) or b"FAKE" in content(path)]


def old_record(name, token, commit="a" * 40):
    """As 0.1.0 wrote them."""
    record = json.loads((ROOT / "tests/stored/record-1.json").read_text())
    record["command"] = ["./app", "--token", f"{token} x", "--max_tokens=512"]
    record["input"] = {"db.password": token, "get https": f"//me:{token}@db.invalid/"}
    record["build"]["options"] = {"CMAKE_C_FLAGS": f"-O2 -DAPI_KEY={token}"}
    record["git"]["commit"] = commit
    record["key"] = hashlib.sha256(token.encode()).hexdigest()
    return write(name, json.dumps(record))


def test_a_record_has_no_secret_but_the_program_gets_them():
    app = script("app", 'echo "$@" > got; echo "cannot log in with ${1#*=} or $3"; exit 1')
    write("deck.in", "nx 10\npassword = FAKEDECK\nmesh https://me:FAKELINE@db.invalid/m\n")
    write("CMakeCache.txt", "CMAKE_C_FLAGS:STRING=-O2 -DAPI_KEY=FAKEFLAG\n")
    words = ["--password={word}", "https://me:FAKEURL@db.invalid/x", "FAKEBARE", "max_tokens=512"]
    start("run", *ONCE, "--input", "deck.in", "-p", "word=FAKEARG", "--keep-env", "MY_TOKEN",
          "--", app, *words, env=ENVIRONMENT | {"MY_TOKEN": "FAKEBARE"})  # fmt: skip
    assert Path("got").read_text().split() == ["--password=FAKEARG", *words[1:]]
    assert leaks("runs") == []
    (record,) = records()
    assert record["command"][1:] == [
        "--password=***",
        "https://me:***@db.invalid/x",
        "***",
        "max_tokens=512",
    ]
    assert record["result"]["output_tail"] == "cannot log in with *** or ***\n"
    assert record["build"]["options"]["CMAKE_C_FLAGS"] == "-O2 -DAPI_KEY=***"
    assert (record["input"]["nx"], record["input"]["password"]) == (10, "***")


def test_the_cut_of_a_long_output_exposes_no_secret():
    app = script("app", "printf 'password=FAKEFAKEFAKE %4085s\\n' end; exit 1")
    start("run", *ONCE, "--", app)
    assert leaks("runs") == []


def test_a_sweep_resumes_with_rotated_tokens():
    app = script("app", "echo >> ran")
    for repeat in (1, 2):
        job = ENVIRONMENT | {"MY_TOKEN": f"FAKEBARE{repeat}"}
        words = (app, f"--token=FAKE{repeat}", job["MY_TOKEN"])
        done = start("run", "--repeat", repeat, "--warmup", 0, "--", *words, env=job)
        assert done.returncode == 0, done.stderr
    assert Path("ran").read_text() == "\n\n"
    assert len({record["key"] for record in records()}) == 1


def test_a_new_password_in_a_deck_starts_no_new_series():
    for i in (1, 2):
        write("deck.in", f"nx 10\npassword = FAKE{i}\n")
        run("run", *ONCE, "--input", "deck.in", "-o", i, "--", "true", "deck.in")
        run("history", "add", "store", i, "--commit", f"v{i}")
    assert [row["configuration"] for row in ask("history", "export", "store")] == [None, None]


def test_an_assessment_has_no_secret():
    quick = (ROOT / "tests/stored/machine-1.json", "-r", 1, "--cores", 1, "--flops", 1e6)
    done = start("assess", *quick, "--records", "a", "--", "true", "--password",
                 "FAKE it's", "FAKEBARE", env=ENVIRONMENT | {"MY_TOKEN": "FAKEBARE"})  # fmt: skip
    assert done.returncode == 0, done.stderr
    run("report", "a", "-o", "a.html")
    assert leaks("a", "a.html") == []
    assert ask("assess", "a")["program"] == "true --password '***' '***'"


def test_cases_that_could_not_be_told_apart_are_refused():
    assert "another name" in fails("run", "-p", "token=FAKE1,FAKE2", "--", "echo", "{token}")


LABELS = {
    "token": ["word", "sentencepiece"],
    "pass": ["unroll4", "O2-vectorize"],
    "key": [hashlib.sha1(bytes([i])).hexdigest() for i in (1, 2)],
}


@pytest.mark.parametrize("name", LABELS)
def test_a_sweep_keeps_a_parameter_that_only_sounds_like_a_secret(name):
    run(
        "run", *ONCE, "-p", f"{name}={','.join(LABELS[name])}", "--", "true", f"--{name}={{{name}}}"
    )
    assert {record["parameters"][name] for record in records()} == set(LABELS[name])
    run("history", "add", "store", "runs", "--commit", "v1")
    rows = ask("history", "export", "store", "--no-regions", "-m", "time")
    assert len({row["configuration"] for row in rows}) == 2


@pytest.mark.parametrize("name", LABELS)
def test_a_table_keeps_a_column_that_only_sounds_like_a_secret(name):
    first, second = LABELS[name]
    write("t.csv", f"region,ranks,{name},time\nall,1,{first},100\nall,1,{second},10\n")
    rows = run("table", "t.csv", "--where", f"{name}={second}", "--format", "csv").stdout
    assert [row.split(",")[-1] for row in rows.splitlines()[1:]] == ["10"]


def test_a_password_that_is_a_plain_word_is_hidden_wherever_it_is_passed_on():
    words = ("true", "--password={word}", "letmein")
    job = ENVIRONMENT | {"DB_PASSWORD": "letmein"}
    start("run", *ONCE, "-p", "word=sunshine", "--", *words, env=job)
    (record,) = records()
    assert record["command"] == ["true", "--password=***", "***"]
    assert record["parameters"] == {"word": "***"}
    assert not list(Path("runs").glob("*/*sunshine*"))


def test_a_user_name_in_a_url_is_not_taken_out_of_paths():
    job = ENVIRONMENT | {"REMOTE": "https://jsmith01@git.invalid/app.git"}
    start("run", *ONCE, "--", "true", "/home/jsmith01/mesh", env=job)
    assert records()[0]["command"] == ["true", "/home/jsmith01/mesh"]


def test_commands_of_one_file_that_differ_in_a_hidden_value_stay_apart():
    results = [{"command": f"lex --token FAKE{t}", "times": [t] * 3} for t in (1, 5)]
    write("h.json", json.dumps({"results": results}))
    rows = ask("compare", "h.json", "h.json")["benchmarks"]
    assert {row["benchmark"]: row["old"] for row in rows} == {
        "lex --token ***": 1,
        "lex --token *** (2)": 5,
    }


def test_old_records_are_stored_without_secrets_in_one_series():
    files = [old_record(f"{i}.json", f"FAKE{i}", commit=str(i) * 40) for i in (1, 2)]
    run("history", "add", "store", *files)
    assert leaks("store") == []
    assert {record["key"] for record in records("store")} == {"0" * 64}
    rows = ask("history", "export", "store", "--no-regions", "-m", "time")
    assert {row["commit"][0]: row["configuration"] for row in rows} == {"1": None, "2": None}


@pytest.mark.parametrize(
    "command",
    [
        "history export store -o out/e.csv",
        "history export store --format ginkgo -o out",
        "history wiki store -o out",
        "history site store -o out",
        "report store/results -o out/r.html",
        "table store/results -o out/t.json",
        "compare store store -o out/c.json",
    ],
)
def test_what_an_old_store_holds_goes_no_further(command):
    write("store/results/README.md", "")
    for size in (1, 2):
        path = Path(old_record(f"store/results/m/2026-01/{size}.json", f"FAKE{size}"))
        path.write_text(path.read_text().replace("512", str(size)))
    Path("out").mkdir()
    run(*command.split())
    assert leaks("out") == []
    assert all(b"***" in content(page) for page in Path("out").glob("*.html"))


def test_an_old_records_file_name_reaches_no_page():
    for n in (1, 2):
        path = Path(old_record(f"runs/app/n={n},word=FAKE42.r1.json", "FAKE42"))
        record = json.loads(path.read_text()) | {"parameters": {"n": n, "word": "FAKE42"}}
        path.write_text(json.dumps(record))
    run("report", "runs", "-o", "r.html")
    assert leaks("r.html") == []
    assert b"n=2,word=***.r1.json" in content(Path("r.html"))


def test_the_metadata_that_pages_show_has_no_secret():
    profile = per_rank("a.cali", "main 1", cmdline="app --password FAKEARG", api_token="FAKEKEY")
    for source in (old_record("r.json", "FAKE"), profile):
        shown = run("info", source, "--format", "json").stdout
        assert "***" in shown
        assert "FAKE" not in shown


def test_a_traces_command_line_has_no_secret():
    sts = projections(Path("logs"), ["6 0; 2 4 0 5 0 0 8; 3 4 0 9; 7 10"])
    sts.write_text(sts.read_text().replace("MACHINE", 'COMMANDLINE "app --token FAKE"\nMACHINE'))
    assert ask("trace", "info", "logs")["metadata"]["commandline"] == "app --token ***"


def test_other_tools_results_lose_their_secrets():
    for side in ("old", "new"):
        result = {"command": f"app --token=FAKE{side}", "times": [1, 1.01, 1.02]}
        write(f"{side}.json", json.dumps({"results": [result]}))
    run("history", "add", "store", "old.json", "--commit", "v1", "--meta", "db_password=FAKEMETA")
    run("compare", "old.json", "new.json", "-o", "c.json")
    assert leaks("store", "c.json") == []
    assert json.loads(Path("c.json").read_text())["benchmarks"][0]["benchmark"] == "app --token=***"


def test_an_old_comparison_and_an_old_assessment_lose_theirs():
    comparison = json.loads((ROOT / "tests/stored/comparison-1.json").read_text())
    write("c.json", json.dumps(comparison | {"old": "app --token=FAKE"}))
    assert "`app --token=***`" in start("comment", "c.json", "--dry-run").stdout
    assessment = json.loads((ROOT / "tests/stored/assessment-1.json").read_text())
    write("a.json", json.dumps(assessment | {"program": "app --token=FAKE"}))
    assert ask("assess", "a.json")["program"] == "app --token=***"


def test_a_comparison_names_no_secret_of_its_commands_or_of_a_failure():
    write("deck.in", "password = FAKEDECK\n")
    app = script("app", 'echo "refused: $2 $3 FAKEDECK"; exit $4')
    sides = [f"{app} --token 'FAKE {status}' FAKEBARE {status}" for status in (0, 1)]
    done = start("compare", "--old", sides[0], "--new", sides[1], "--input", "deck.in",
                 "-o", "c.json", env=ENVIRONMENT | {"MY_TOKEN": "FAKEBARE"})  # fmt: skip
    assert "exited with 1: refused: *** *** ***" in done.stdout
    assert "FAKE" not in done.stdout + done.stderr
    assert leaks("c.json") == []
