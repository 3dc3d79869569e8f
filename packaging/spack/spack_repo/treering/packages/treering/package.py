from pathlib import Path

from spack.package import Executable, depends_on, license, run_before, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage

OPTIONAL = {
    "archive": ("libarchive@3.3.3:", "Read files compressed with xz, zstd or bzip2"),
    "cairo": ("cairo+ft+fc+png+pdf", "Draw PNG and PDF charts"),
    "capstone": ("capstone@4:", "Decode the instructions of hot loops"),
    "curl": ("curl@7.62:", "Post comments on pull requests"),
    "microhttpd": ("libmicrohttpd@0.9.71:", "Serve reports to a browser"),
    "hwloc": ("hwloc@2:", "Describe the topology and pin threads"),
    "libdw": ("elfutils", "Name the functions and lines of samples"),
    "libunwind": ("libunwind", "Sample programs"),
    "mpi": ("mpi", "Measure MPI calls, and spread large traces over processes"),
    "otf2": ("otf2@3:", "Read OTF2 traces"),
    "sqlite": ("sqlite@3:", "Index histories and read Nsight Systems traces"),
}


class Treering(CMakePackage):
    """Where a parallel program's time goes, how it will scale, and which commit changed that."""

    git = Path(__file__).resolve().parents[6].as_uri()  # the clone that holds this recipe

    license("BSD-3-Clause")
    version("main", branch="main")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("fast-float", type="build")
    depends_on("expat")
    depends_on("glib@2.68:")
    depends_on("libzip")
    depends_on("simdjson@3:")
    depends_on("zlib-api")

    for option, (needed, purpose) in OPTIONAL.items():
        variant(option, default=True, description=purpose)
        depends_on(needed, when=f"+{option}")

    variant("web", default=True, description="Make reports interactive; npm needs the network")
    depends_on("node-js@18:", type="build", when="+web")
    depends_on("npm", type="build", when="+web")

    @run_before("cmake", when="+web")
    def install_node_packages(self) -> None:
        Executable(str(Path(self.stage.source_path, "scripts", "web_deps.sh")))()

    def cmake_args(self) -> list[str]:
        return [self.define_from_variant(f"TREERING_{name.upper()}", name) for name in OPTIONAL]
