"""The pages of one test file: each is written by `report`, or served by `serve`, only once."""

import re
import signal
import subprocess
from pathlib import Path

from support import ENVIRONMENT, PROGRAM, run


class Server:
    def __init__(self, args):
        self.process = subprocess.Popen(
            [PROGRAM, "serve", *args],
            env=ENVIRONMENT,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        said = ""
        while not (address := re.search(r"http://(127\.0\.0\.1|localhost):\d+/\S*", said)):
            line = self.process.stdout.readline()
            assert line, f"`serve` has ended: {said}"
            said += line
        self.url = address[0]

    def stop(self):
        """Returns what went wrong, such as a sanitizer's report."""
        self.process.send_signal(signal.SIGINT)
        said, _ = self.process.communicate(timeout=60)
        is_clean = self.process.returncode in (0, 128 + signal.SIGINT, -signal.SIGINT)
        return "" if is_clean and "Sanitizer" not in said else f"`serve` failed: {said}"


class Sites:
    def __init__(self, folder):
        self.folder, self.urls, self.servers = folder, {}, []

    def url(self, form, args, anew):
        args = tuple(map(str, args))
        is_relative = any(not Path(arg).is_absolute() and Path(arg).exists() for arg in args)
        key = (form, args, is_relative and Path.cwd())
        if anew or key not in self.urls:
            self.urls[key] = self.write(args) if form == "file" else self.serve(args)
        return self.urls[key]

    def write(self, args):
        file = self.folder / f"{len(list(self.folder.iterdir()))}.html"
        run("report", *args, "-o", file)
        return file.as_uri()

    def serve(self, args):
        self.servers.append(Server(args))
        return self.servers[-1].url

    def close(self):
        assert [failure for server in self.servers if (failure := server.stop())] == []
