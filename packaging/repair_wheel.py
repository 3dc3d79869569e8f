"""`auditwheel repair`, but taking less from the system than manylinux allows.

That standard counts on GLib and X11, which compute nodes and slim containers lack. auditwheel has
no option to bundle them, so it gets a stricter copy of its policies; hence its pinned version.
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from auditwheel.main import main
from auditwheel.policy import _POLICY_JSON_MAP

NOT_EVERYWHERE = re.compile(r"lib(glib|gobject|gthread|X|expat)")

with TemporaryDirectory() as folder:
    for libc, file in _POLICY_JSON_MAP.items():
        policies = json.loads(file.read_text())
        for policy in policies:
            allowed = policy["lib_whitelist"]
            policy["lib_whitelist"] = [name for name in allowed if not NOT_EVERYWHERE.match(name)]
        _POLICY_JSON_MAP[libc] = Path(folder, file.name)
        _POLICY_JSON_MAP[libc].write_text(json.dumps(policies))
    sys.argv.insert(1, "repair")
    sys.exit(main())
