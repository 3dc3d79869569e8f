#!python
"""The `treering` command of a wheel: it becomes the program that lies inside the package."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("treering")  # not imported, since pandas would take half a second
if package is None or package.origin is None:
    sys.exit(f"treering: the package is not installed for {sys.executable}")
program = os.path.join(os.path.dirname(package.origin), "_native", "bin", "treering")

# Python ignores these two, and may set LC_CTYPE; the programs that we measure would inherit that.
for number in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(number, signal.SIG_DFL)
with open("/proc/self/environ", "rb") as original:
    pairs = [entry.partition(b"=") for entry in original.read().split(b"\0")]
os.execve(program, [program, *sys.argv[1:]], {name: value for name, _, value in pairs if name})
