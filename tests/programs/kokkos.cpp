// Knows nothing of treering.
#include <Kokkos_Core.hpp>
#include <cstdio>

static void compute()
{
    const int count = 1000;
    Kokkos::View<double *> a("a", count), b("b", count);
    double sum = 0;
    Kokkos::Profiling::pushRegion("step");
    for (int round = 0; round < 3; round++)
        Kokkos::parallel_for("fill", count, [=](int i) { a(i) = i; });
    Kokkos::deep_copy(b, a);
    Kokkos::parallel_reduce(
        "add", count, [=](int i, double &part) { part += b(i); }, sum);
    Kokkos::parallel_scan("scan", count, [=](int i, double &part, bool) { part += b(i); });
    uint64_t fence = 0; // before Kokkos 3.5, fences do not announce themselves
    Kokkos::Tools::beginFence("wait", 0, &fence);
    Kokkos::fence();
    Kokkos::Tools::endFence(fence);
    Kokkos::Profiling::popRegion();
    std::printf("sum %.0f\n", sum);
}

int main(int argc, char **argv)
{
    Kokkos::initialize(argc, argv);
    compute();
    Kokkos::finalize();
}
