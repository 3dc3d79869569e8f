"""conda_install.py FOLDER PACKAGE...: install into FOLDER/conda where no conda program exists."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(folder: Path, wanted: list[str]) -> None:
    """Solve for what is wanted together with all that earlier calls asked for."""
    history = folder / "conda-packages.txt"
    specs = sorted({*wanted, *(history.read_text().split() if history.exists() else [])})
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=folder / "packages"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder / "conda", folder / "packages", show_progress=False)
    history.write_text("\n".join(specs))


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
