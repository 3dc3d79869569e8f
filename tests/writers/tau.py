"""TAU's call-path profiles. Every path is called once."""

from collections import defaultdict
from pathlib import Path

from writers.model import CallPath, Profile, save


def thread(profile: Profile, rank: int, metric: str, depth: int) -> str:
    """Paths keep their last `depth` names, and each timer is listed again by its name alone."""
    timers: dict[CallPath, list[float]] = defaultdict(lambda: [0, 0, 0])
    for path in profile.walk():
        for name in dict.fromkeys([path[-1:], path[-depth:]]):
            timers[name][0] += 1
            timers[name][1] += profile.exclusive[path][rank]
            timers[name][2] += profile.inclusive[path][rank]
    attributes = {"Metric Name": metric, "Hostname": "a&amp;b"}
    metadata = "".join(
        f"<attribute><name>{k}</name><value>{v}</value></attribute>" for k, v in attributes.items()
    )
    lines = [
        f'"{"  => ".join(path)}" {calls} 0 {own:.16G} {whole:.16G} 0 '
        f'GROUP="{"TAU_CALLPATH|" if path[1:] else ""}TAU_USER" '
        for path, (calls, own, whole) in timers.items()
    ]
    header = f"{len(timers)} templated_functions_MULTI_{metric}"
    legend = f"# Name Calls Subrs Excl Incl ProfileCalls # <metadata>{metadata}</metadata>"
    return "\n".join([header, legend, *lines, "0 aggregates\n"])


def write(folder: Path, profile: Profile, metric: str = "TIME", depth: int = 1000) -> Path:
    for rank in range(profile.ranks):
        save(folder / f"profile.{rank}.0.0", thread(profile, rank, metric, depth))
    return folder
