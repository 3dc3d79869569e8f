"""What `treering serve` gives out, and to whom. Every request goes to a server that the test has
started."""

import getpass
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import time
import zlib
from pathlib import Path

import pytest
from profiles import write
from support import ENVIRONMENT, PROGRAM, fails, run

TABLE = "ranks,region,time\n" + "".join(f"{p},solve,{64 / p}\n" for p in (1, 2, 4, 8))
SELECTION = {"runs": [0, 1, 2, 3], "keys": [0], "metric": 0}


class Server:
    def __init__(self, *args, **variables):
        if "libmicrohttpd" not in run("--version").stdout:
            pytest.skip("this build has no libmicrohttpd")
        self.process = subprocess.Popen(
            [PROGRAM, "serve", *map(str, args)],
            env=ENVIRONMENT | variables,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.greeting = "".join(self.process.stdout.readline() for _ in range(5))
        port, self.root = re.search(r"http://127\.0\.0\.1:(\d+)(/\w+/)\n", self.greeting).groups()
        self.port = int(port)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def request(self, method, path, body=None, **headers):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def ask(self, name, question):
        """The answer's JSON, or the message that refuses it."""
        text = question if isinstance(question, bytes) else json.dumps(question)
        status, body, _ = self.request("POST", f"{self.root}ask/{name}", text)
        assert status in (200, 400)
        return json.loads(zlib.decompress(body).split(b"\0")[0]) if status == 200 else body.decode()

    def stop(self, sign=signal.SIGINT):
        """Returns all that it has printed since its greeting."""
        self.process.send_signal(sign)
        said = "".join(self.process.communicate(timeout=60))
        assert self.process.returncode == 0, said
        return said


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write(folder / "a.csv", TABLE)
    write(folder / "private.txt", "not an input")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    server = Server(folder / "a.csv", "--scaling=strong", "-q")
    yield server
    assert server.stop() == ""  # so it has logged no request, and no token


def test_it_listens_on_loopback_only(server):
    own = {os.readlink(fd) for fd in Path(f"/proc/{server.process.pid}/fd").iterdir()}
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
    rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_nothing_is_given_without_the_token(server):
    token = server.root.strip("/")
    wrong = token[:-1] + ("1" if token.endswith("0") else "0")
    for path in ("/", "/ask/values", f"/{wrong}/", f"/{token[:-1]}/", f"/{token}0/", f"/?{token}"):
        for method in ("GET", "POST"):
            status, body, _ = server.request(method, path)
            assert status == 403 and token.encode() not in body, path
    assert server.request("GET", server.root)[0] == 200


def test_the_token_stays_in_the_address(server):
    token = server.root.strip("/")
    _, page, headers = server.request("GET", server.root)
    assert len(token) == 40 and token.encode() not in page
    for name in ("cmdline", "environ"):
        assert token.encode() not in Path(f"/proc/{server.process.pid}/{name}").read_bytes()
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
    assert "Set-Cookie" not in headers and "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9", 200),  # through a tunnel from another port
        ("127.0.0.1", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
        ("127.0.0.1.example.org:80", 403),
        ("", 403),
    ],
)
def test_it_answers_only_under_a_loopback_name(server, host, status):
    assert server.request("GET", server.root, Host=host)[0] == status


def test_it_serves_no_file_and_changes_none(server, folder):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    for path in ("a.csv", "private.txt", "../private.txt", f"{folder}/private.txt"):
        assert server.request("GET", server.root + path)[0] == 404
    for method in ("PUT", "DELETE", "POST", "OPTIONS"):
        assert server.request(method, server.root, "x")[0] == 405
    assert "no such question" in server.ask("export", {})

    paths = {name: str(folder / "private.txt") for name in ("output", "input", "expect", "path")}
    assert server.ask("models", SELECTION | paths) == server.ask("models", SELECTION)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (b"", "question"),
        (b'{"runs": [', "question"),
        (b"[" * 5000, "question"),
        ([], "a JSON object"),
        ({}, "lacks the list 'runs'"),
        (SELECTION | {"runs": []}, "names no run"),
        (SELECTION | {"runs": [4]}, "below 4"),
        (SELECTION | {"runs": [0, 0]}, "different numbers"),
        (SELECTION | {"runs": [-1]}, "below 4"),
        (SELECTION | {"runs": [[0]]}, "below 4"),
        (SELECTION | {"keys": [0.5]}, "'keys'"),
        (SELECTION | {"metric": float("nan")}, "'metric'"),
        (SELECTION | {"metric": "time"}, "'metric'"),
    ],
)
def test_a_bad_question_gets_a_message(server, question, message):
    assert message in server.ask("findings", question)


def test_any_selection_and_target_gets_an_answer(server):
    for runs in ([0], [3, 1], [2, 0, 1]):
        for keys in ([], [0]):
            for target in (0, 1e-300, 1e30, -1, "x"):
                question = {"runs": runs, "keys": keys, "metric": 0, "target": {"ranks": target}}
                assert server.ask("findings", question)["findings"][0]["topic"] == "Cost"
                models = server.ask("models", question | {"series": "gone"})["models"]
                assert bool(models["results"]) == (len(runs) == 3 and keys == [0] and target != -1)
            answer = server.ask("scaling", question | {"run": 2})
            assert ("scaling" in answer) if keys else ("no scaling" in answer)


def test_runs_that_lack_the_chosen_metric_get_a_message():
    server = Server(write("a.csv", "ranks,region,time,bytes\n1,a,4,\n2,a,2,\n4,a,1,8\n"))
    answer = server.ask("findings", {"runs": [0, 1], "keys": [0], "metric": 1})
    server.stop()
    assert "none of the chosen runs has the metric 'bytes'" in answer


def test_a_request_is_bounded_and_a_silent_client_holds_up_nobody(server):
    with socket.create_connection(("127.0.0.1", server.port)) as silent:
        silent.sendall(b"GET / HT")
        path = f"{server.root}ask/values"
        assert server.request("POST", path, **{"Content-Length": "1048577"})[0] == 413
        with pytest.raises(ConnectionError):  # in pieces, without a length
            server.request("POST", path, iter([b" " * 65536] * 17))
        assert server.request("GET", server.root, Padding="x" * 33000)[0] == 431
        assert server.ask("values", {"metric": 0})["name"] == "time"


def test_it_names_the_tunnel_and_ends_cleanly_with_a_browser_attached(server, folder):
    login = f"{getpass.getuser()}@"
    assert f"ssh -N -L {server.port}:127.0.0.1:{server.port} {login}" in server.greeting
    assert "already in use" in fails("serve", folder / "a.csv", "--port", server.port)

    first = Server(folder / "a.csv", SLURM_SUBMIT_HOST="login1")
    assert f" -J {login}login1 {login}{socket.gethostname()}\n" in first.greeting
    browser = first.connect()
    browser.request("GET", first.root)
    browser.getresponse().read()
    first.stop()
    browser.close()

    second = Server(folder / "a.csv", "--port", first.port)
    assert second.request("GET", first.root)[0] == 403  # each start has a token of its own
    second.stop(signal.SIGTERM)


def test_a_log_that_gets_the_address_is_closed_to_others(server, folder):
    log = write("job.out", "")
    log.chmod(0o664)
    with log.open("w") as output:
        command = [PROGRAM, "serve", folder / "a.csv", "-q"]
        process = subprocess.Popen(command, env=ENVIRONMENT, stdout=output)
    while "Ctrl-C" not in log.read_text() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 0
    assert log.stat().st_mode & 0o777 == 0o600


def test_bad_input_starts_no_server(server):
    assert "b.csv" in fails("serve", "b.csv")
    assert "--port" in fails("serve", "b.csv", "--port", server.port + 65536)
    assert "-o" in fails("serve", "b.csv", "-o", "a.html")
