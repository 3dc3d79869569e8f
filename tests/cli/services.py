"""A stand-in for GitHub and GitLab on the loopback interface, with the rules that they document."""

import base64
import json
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

TOKEN = "ghs_" + "s3cret" * 60
SHA = "a1" * 20
NOT_ALLOWED = 403, {"message": "Resource not accessible by integration"}


def unpadded(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


class Forge(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api"
        self.comments, self.statuses, self.uploads, self.requests = [], [], [], []
        self.author = "github-actions[bot]"
        self.pipelines = [{"id": 50, "project": "7", "sha": SHA, "statuses": []}]  # GitLab's
        self.read_only = False
        self.public_key = None
        self.next_origin = self.url
        self.troubles = []  # (method, status, headers), each met once; status None drops the answer
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, author, body):
        who = {"login": author, "username": author}
        number = 2**53 + 1 + 2 * len(self.comments)  # no double holds it
        page = f"https://example.org/comment/{len(self.comments)}"
        self.comments.append(
            {"id": number, "body": body, "user": who, "author": who, "html_url": page}
        )
        return self.comments[-1]

    def github_job(self):
        event = {"pull_request": {"number": 12, "head": {"sha": SHA}}}
        path = Path("event.json").resolve()
        path.write_text(json.dumps(event))
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.url,
            "GITHUB_REPOSITORY": "team/app",
            "GITHUB_EVENT_PATH": str(path),
            "GITHUB_SHA": "0" * 40,
            "GITHUB_TOKEN": TOKEN,
        }

    def gitlab_job(self):
        self.author = "ci"
        return {
            "GITLAB_CI": "true",
            "CI_API_V4_URL": self.url,
            "CI_MERGE_REQUEST_PROJECT_ID": "7",
            "CI_MERGE_REQUEST_IID": "12",
            "CI_COMMIT_SHA": SHA,
            "GITLAB_TOKEN": TOKEN,
        }

    def is_apps(self, jwt):
        head, claims, signature = jwt.split(".")
        key = Path(self.public_key)
        key.with_name("signature").write_bytes(unpadded(signature))
        verify = [
            "openssl",
            "dgst",
            "-sha256",
            "-verify",
            key,
            "-signature",
            key.with_name("signature"),
        ]
        said = json.loads(unpadded(claims))
        return (
            subprocess.run(
                verify, input=f"{head}.{claims}".encode(), capture_output=True
            ).returncode
            == 0
            and json.loads(unpadded(head))["alg"] == "RS256"
            and said["iss"] == "99"
            and said["iat"] <= time.time() < said["exp"] <= time.time() + 600
        )

    def page(self, query, is_github):
        size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
        listed = self.comments if is_github or query.get("sort") == ["asc"] else self.comments[::-1]
        other = f"{self.next_origin}/repositories/5/issues/12/comments?per_page={size}&page="
        headers = {}
        if page * size < len(listed):
            link = f'<{other}1>; rel="first", <{other}{page + 1}>; rel="next"'
            headers = {"Link": link} if is_github else {"X-Next-Page": page + 1}
        return 200, listed[(page - 1) * size : page * size], headers

    def pipeline_of(self, project, sha, wanted):
        """The newest that fits a status; GitLab makes one if none does."""
        for pipeline in reversed(self.pipelines):
            is_wanted = wanted in (None, pipeline["id"])
            if is_wanted and (pipeline["project"], pipeline["sha"]) == (project, sha):
                return pipeline
        self.pipelines.append({"id": 99, "project": project, "sha": sha, "statuses": []})
        return self.pipelines[-1]

    def write(self, route, body, is_github):
        if route == "POST /projects/7/uploads":
            self.uploads.append(body.split(b"\r\n\r\n", 1)[1].rsplit(b"\r\n--", 1)[0])
            return 201, {"url": f"/uploads/{len(self.uploads)}/comparison.png"}
        sent = json.loads(body)
        if (
            len(sent.get("body", "")) > (65536 if is_github else 10**6)
            or len(sent.get("description", "")) > 140
        ):
            return 422, {"message": "Validation Failed"}
        on_gitlab = re.fullmatch(r"POST /projects/(\d+)/statuses/(\w+)", route)
        if on_gitlab:
            self.pipeline_of(*on_gitlab.groups(), sent.get("pipeline_id"))["statuses"].append(sent)
        if on_gitlab or route == f"POST /repos/team/app/statuses/{SHA}":
            self.statuses.append(sent)
            return 201, sent
        if route in (
            "POST /repos/team/app/issues/12/comments",
            "POST /projects/7/merge_requests/12/notes",
        ):
            return 201, self.add(self.author, sent["body"])
        for comment in self.comments:
            places = (
                "PATCH /repos/team/app/issues/comments",
                "PUT /projects/7/merge_requests/12/notes",
            )
            if route in (f"{place}/{comment['id']}" for place in places):
                comment["body"] = sent["body"]
                return 200, comment
        return 404, {"message": "Not Found"}

    def answer(self, method, target, headers, body):
        route = f"{method} {urlsplit(target).path.removeprefix('/api')}"
        is_github = "PRIVATE-TOKEN" not in headers
        token = headers.get("PRIVATE-TOKEN") or headers["Authorization"].removeprefix("Bearer ")
        if is_github and not (headers["User-Agent"] and headers["X-GitHub-Api-Version"]):
            return 400, {}
        if route == "GET /repos/team/app/installation" and self.is_apps(token):
            return 200, {"id": 3, "app_slug": "speed"}
        if route == "POST /app/installations/3/access_tokens" and self.is_apps(token):
            return 201, {"token": TOKEN}
        if token != TOKEN:
            return 401, {"message": f"Bad credentials: {token}"}
        if route == "GET /user":
            is_bot = self.author.endswith("[bot]")
            return NOT_ALLOWED if is_bot else (200, {"login": self.author, "username": self.author})
        if re.fullmatch(
            r"GET /(repos/team/app|repositories/5|projects/7)/\w+/12/(comments|notes)", route
        ):
            return self.page(parse_qs(urlsplit(target).query), is_github)
        if method == "GET":
            return 404, {"message": "Not Found"}
        return NOT_ALLOWED if self.read_only else self.write(route, body, is_github)


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        forge, method = self.server, self.command
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        forge.requests.append((method, self.path, time.time()))
        has_trouble = forge.troubles and forge.troubles[0][0] == method
        _, status, headers = forge.troubles.pop(0) if has_trouble else (None, 0, {})
        if status:
            self.reply(status, {"message": "trouble"}, headers)
            return
        answer = forge.answer(method, self.path, self.headers, body)
        if status is not None:
            self.reply(*answer)

    def reply(self, status, content, headers=None):
        data = json.dumps(content).encode()
        self.send_response(status)
        for name, value in ((headers or {}) | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = serve  # noqa: N815

    def log_message(self, *_):
        pass
