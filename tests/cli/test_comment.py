"""`comment`, against the stand-in of services.py."""

import json
import re
import subprocess
import time
from pathlib import Path

import pytest
from gits import bare, enter_repository, git
from measuring import needs
from profiles import write
from services import SHA, TOKEN, Forge
from support import ENVIRONMENT, ROOT, fails, start


def comparison(*verdicts, name="solver", **head):
    row = {
        "metric": "time",
        "unit": "s",
        "old": 1,
        "new": 1.2,
        "change": 0.2,
        "low": 0.1,
        "high": 0.3,
    }
    row |= {"old_runs": 8, "new_runs": 8}
    region = {"region": f"main/{name}", "old": 0.5, "new": 0.7, "share": 1}
    rows = [
        row | {"benchmark": f"{name}{i}", "verdict": verdict, "regions": [region]}
        for i, verdict in enumerate(verdicts)
    ]
    head = {
        "format": "treering-comparison",
        "version": 1,
        "threshold": 0.05,
        "old": "a",
        "new": "b",
    } | head
    return write("c.json", json.dumps(head | {"benchmarks": rows}))


def comment(job, *args, status=1):
    done = start("comment", *args, env=ENVIRONMENT | job)
    assert done.returncode == status, done.stderr
    assert "s3cret" not in done.stdout + done.stderr
    return done


def test_one_comment_is_kept_up_to_date_with_a_status_on_the_head(forge):
    job = forge.github_job()
    comment(job, comparison("slower", "unchanged"))
    assert "| `solver0` | `main/solver` | 500 ms | 700 ms | 100% |" in forge.comments[0]["body"]
    comment(job, comparison("faster"), status=0)
    (only,) = forge.comments
    assert "1 faster" in only["body"]
    assert forge.statuses == [
        {"state": state, "context": "treering", "description": text, "target_url": only["html_url"]}
        for state, text in [("failure", "1 slower, 1 unchanged"), ("success", "1 faster")]
    ]


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_a_new_comment_takes_news_but_an_old_one_and_the_status_do_not(forge, service):
    job = getattr(forge, f"{service}_job")()
    quiet = comment(job, comparison("unchanged", "inconclusive"), status=0)
    assert "No news for request 12" in quiet.stdout
    assert (forge.comments, forge.uploads) == ([], [])
    comment(job, comparison("slower"))
    comment(job, comparison("unchanged"), status=0)
    (only,) = forge.comments
    assert "1 unchanged" in only["body"]
    assert [status["state"] == "success" for status in forge.statuses] == [True, False, True]


@pytest.mark.parametrize(
    ("verdict", "args", "status"),
    [("faster", [], 0), ("failed", [], 1), ("missing", [], 1), ("unchanged", ["--always"], 0)],
)
def test_what_gets_a_new_comment(forge, verdict, args, status):
    comment(forge.gitlab_job(), comparison(verdict), *args, status=status)
    assert f"{verdict} | `solver0`" in forge.comments[0]["body"]
    assert forge.statuses[0]["state"] == ("failed" if status else "success")


@pytest.mark.parametrize(("refusal", "status"), [(403, 1), (422, 2)])
def test_the_status_is_set_although_the_comment_is_refused(forge, refusal, status):
    forge.troubles = [("POST", refusal, {})]
    job = forge.github_job() | {"GITHUB_SERVER_URL": "https://example.org", "GITHUB_RUN_ID": "5"}
    comment(job, comparison("slower"), status=status)
    assert [(s["state"], s["target_url"]) for s in forge.statuses] == [
        ("failure", "https://example.org/team/app/actions/runs/5")
    ]


@pytest.mark.parametrize("project", ["7", "8"], ids=["own", "fork"])
def test_gitlabs_status_goes_to_the_pipeline_that_ran(forge, project):
    merge = "b2" * 20
    forge.pipelines += [
        {"id": i, "project": project, "sha": merge, "statuses": []} for i in (51, 52)
    ]
    job = forge.gitlab_job() | {
        "CI_PROJECT_ID": project,
        "CI_PIPELINE_ID": "51",
        "CI_COMMIT_SHA": merge,
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": SHA,
    }
    comment(job, comparison("slower"))
    assert [len(pipeline["statuses"]) for pipeline in forge.pipelines] == [0, 1, 0]
    comment(job | {"CI_PIPELINE_SOURCE": "parent_pipeline", "CI_PIPELINE_ID": "53"}, "c.json")
    assert [len(pipeline["statuses"]) for pipeline in forge.pipelines] == [0, 1, 1]


def test_an_old_comparisons_row_is_made_to_agree():
    document = json.loads(Path(comparison("slower")).read_text())
    document["benchmarks"][0] |= {"old": 334.36, "new": 343.19, "change": 0.085}
    text = comment({}, write("c.json", json.dumps(document)), "--dry-run").stdout
    assert "| 334.4 s | 362.8 s | +8.5% |" in text  # 334.36 * 1.085


def test_each_key_has_its_own_comment(forge):
    for key in ("gpu", "gpu 2", "gpu"):
        comment(forge.github_job(), comparison("slower"), "--key", key)
    comment(forge.github_job(), comparison("slower"), "--no-status")
    assert len(forge.comments) == 3
    assert [status["context"] for status in forge.statuses] == [
        "treering/gpu",
        "treering/gpu 2",
        "treering/gpu",
    ]


@pytest.mark.parametrize(
    ("service", "author"), [("github", "x[bot]"), ("github", "me"), ("gitlab", "me")]
)
def test_ours_is_found_on_a_later_page_and_a_copy_is_left_alone(forge, service, author):
    job = getattr(forge, f"{service}_job")()
    forge.author = author
    for _ in range(230):
        forge.add("stranger", "<!-- treering -->\ncopy")
    forge.add(author, "Quoting <!-- treering -->")
    ours = forge.add(author, "<!-- treering -->\nstale")
    comment(job, comparison("slower"))
    assert [c for c in forge.comments if "1 slower" in c["body"]] == [ours]


def test_no_token_follows_a_link_or_a_redirect_to_another_origin(forge):
    for _ in range(101):
        forge.add("stranger", "text")
    with Forge() as other:
        forge.next_origin = other.url
        assert (
            "another origin" in comment(forge.github_job(), comparison("slower"), status=2).stderr
        )
        forge.troubles = [("GET", 301, {"Location": f"{other.url}/user"})]
        assert "another origin" in comment(forge.github_job(), "c.json", status=2).stderr
        other.shutdown()
    assert other.requests == []


def test_a_renamed_repository_is_followed(forge):
    forge.troubles = [("POST", 307, {"Location": "/api/repos/team/app/issues/12/comments"})]
    comment(forge.github_job(), comparison("slower"))
    assert len(forge.comments) == 1


@pytest.mark.parametrize("by_reset", [False, True])
def test_a_rate_limit_is_waited_out(forge, by_reset):
    until = int(time.time()) + 1
    reset = {"x-ratelimit-remaining": 0, "X-RateLimit-Reset": until}
    forge.troubles = [("POST", 403, reset) if by_reset else ("POST", 429, {"Retry-After": 1})]
    comment(forge.github_job(), comparison("slower"))
    first, second, _ = (at for method, _, at in forge.requests if method == "POST")
    assert second >= (until if by_reset else first + 1)
    assert len(forge.comments) == 1


def test_a_long_limit_is_an_error_at_once(forge):
    forge.troubles = [("POST", 429, {"Retry-After": 3000})]
    assert "another 3000 s" in comment(forge.github_job(), comparison("slower"), status=2).stderr


@pytest.mark.parametrize("status", [None, 502])
def test_a_post_without_an_answer_is_not_doubled(forge, status):
    forge.troubles = [("POST", status, {})]
    comment(forge.github_job(), comparison("slower"))
    assert len(forge.comments) == 1


def test_a_long_comparison_keeps_the_slower_ones(forge):
    comment(forge.github_job(), comparison(*["unchanged"] * 3000, "slower", name="é" * 50))
    body = forge.comments[0]["body"]
    left_out = int(re.search(r"no room for the last (\d+)", body)[1])
    assert body.count("| ⚪ unchanged |") == 3000 - left_out > 200
    assert "🔴 slower" in body


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_a_token_that_cannot_write_gets_the_step_summary_and_the_verdict(forge, token):
    forge.read_only = True
    job = forge.github_job() | {
        "GITHUB_TOKEN": token,
        "GITHUB_STEP_SUMMARY": write("summary", "earlier\n"),
    }
    assert "step's summary" in comment(job, comparison("slower")).stderr
    assert re.match(r"earlier\n.*1 slower", Path("summary").read_text(), re.DOTALL)
    posts = [path.split("/")[5] for method, path, _ in forge.requests if method == "POST"]
    assert posts == (["issues", "statuses"] if token else [])


def test_a_wrong_token_is_an_error_that_does_not_show_it(forge):
    job = forge.github_job() | {"GITHUB_TOKEN": "s3cret"}
    assert "401 Bad credentials" in comment(job, comparison("slower"), status=2).stderr
    job = forge.github_job() | {"GITHUB_TOKEN": "s3cret\r\nHost: x"}
    assert "line break" in comment(job, "c.json", status=2).stderr


@needs("openssl")
@pytest.mark.parametrize("as_text", [False, True])
def test_an_app_signs_in_with_its_key(forge, as_text):
    subprocess.run(["openssl", "genrsa", "-out", "key.pem", "2048"], check=True)
    subprocess.run(["openssl", "rsa", "-in", "key.pem", "-pubout", "-out", "key.pub"], check=True)
    forge.public_key, forge.author = Path("key.pub").resolve(), "speed[bot]"
    forge.add("github-actions[bot]", "<!-- treering -->\nof another bot")
    key = Path("key.pem").read_text() if as_text else "key.pem"
    job = forge.github_job() | {
        "GITHUB_TOKEN": "",
        "TREERING_APP_ID": "99",
        "TREERING_APP_KEY": key,
    }
    comment(job, comparison("slower"))
    comment(job, "c.json")
    assert [c["user"]["login"] for c in forge.comments] == ["github-actions[bot]", "speed[bot]"]


def test_gitlab_gets_an_uploaded_chart_and_its_own_words(forge):
    comment(forge.gitlab_job(), comparison("slower"))
    assert forge.uploads[0].startswith((b"\x89PNG", b"<"))
    assert "](/uploads/1/comparison.png)" in forge.comments[0]["body"]
    assert (forge.statuses[0]["state"], forge.statuses[0]["name"]) == ("failed", "treering")


def test_gitlabs_ci_posts_to_github_with_githubs_token(forge):
    job = {
        "GITLAB_CI": "true",
        "GITLAB_TOKEN": "other",
        "GITHUB_TOKEN": TOKEN,
        "CI_COMMIT_SHA": "0" * 40,
        "CI_EXTERNAL_PULL_REQUEST_IID": "12",
        "CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY": "team/app",
        "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_SHA": SHA,
    }
    comment(job, comparison("slower"), "--api-url", f"{forge.url}/")
    assert (len(forge.comments), forge.statuses[0]["state"]) == (1, "failure")


@pytest.mark.parametrize(
    ("origin", "served"),
    [
        ("https://me:s3cret@example.org/team/app.git", "https://example.org/team/app/raw/results"),
        ("git@example.org:team/app", "https://example.org/team/app/raw/results"),
        ("ssh://git@example.org:22/team/app.wiki.git", "https://example.org/team/app/wiki"),
    ],
)
def test_the_chart_is_pushed_to_the_store_and_linked(forge, origin, served):
    remote = bare()
    enter_repository(origin=origin)
    git("config", f"url.{remote}.insteadOf", origin)
    job = forge.github_job() | {"GIT_ALLOW_PROTOCOL": "file"}
    comment(job, comparison("slower"), "--store", ".", "--branch", "results")
    (chart,) = git("--git-dir", remote, "ls-tree", "-r", "--name-only", "results").split()
    assert f"]({served}/{chart})" in forge.comments[0]["body"]


def test_a_store_that_fails_costs_only_the_chart(forge):
    enter_repository(origin="missing.git")
    done = comment(forge.github_job(), comparison("slower"), "--store", ".", "--branch", "results")
    assert "no chart" in done.stderr
    assert "![" not in forge.comments[0]["body"]


def test_names_stay_text():
    name = "a|b `x` @all\n/merge <img src=x> [l](u) \\|"
    text = comment({}, comparison("slower", name=name, old=name, notes=[name]), "--dry-run").stdout
    assert not re.search(r"^/", text, re.MULTILINE)
    prose = re.sub(r"`` .*? ``", "", text)
    assert not re.search(r"@all|<img|\[l\]", prose)
    assert {
        len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines() if line.startswith("|")
    } == {9, 6}


def test_what_cannot_be_posted_is_refused_before_any_request(forge):
    job, file = forge.github_job(), comparison("slower")
    for args, message in [
        (["--api-url", "ftp://127.0.0.1/api"], "https://"),
        (["--repository", "team/app/../x"], "OWNER/NAME"),
        (["--commit", "../x"], "hash"),
        (["--key", "a --> b"], "--key"),
    ]:
        assert message in comment(job, file, *args, status=2).stderr
    assert "--request" in comment(job | {"GITHUB_EVENT_PATH": ""}, file, status=2).stderr
    assert "a newer one" in fails("comment", comparison("slower", version=2), "--dry-run")
    assert "no known verdict" in fails("comment", comparison("fine"), "--dry-run")
    assert "not a comparison" in fails("comment", write("x.json", "[]"), "--dry-run")
    assert forge.requests == []


def test_a_released_comparison_opens_and_other_text_is_named():
    text = comment({}, ROOT / "tests/stored/comparison-1.json", "--dry-run").stdout
    assert "| `solver` | `time` | 2 s | 2.5 s | +25.0% | +20.0% to +30.0% | 8 + 8 |" in text
    assert "| `solver` | `run/solve` | 1 s | 1.5 s | 100% |" in text
    assert "expected JSON" in fails("comment", write("a.txt", "units lj"), "--dry-run")
