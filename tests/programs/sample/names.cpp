// Each function with WORK takes 0.03 s.
#include <cmath>
#include <vector>

#include "work.h"

namespace mesh
{
template <typename T> struct Grid {
    EXPORTED void relax(const std::vector<T> &) const
    {
        WORK(0.03);
    }
};

static inline __attribute__((always_inline)) void inlined()
{
    WORK(0.03);
}
} // namespace mesh

namespace
{
EXPORTED void hidden(int, double seconds)
{
    WORK(seconds);
}
} // namespace

NOINLINE void logarithms()
{
    timespec t;
    volatile double x = 2;
    for (double end = CPU_NOW(t) + 0.03; CPU_NOW(t) < end;)
        for (int i = 0; i < 10000; i++)
            x = log(x + 2);
}

int main()
{
    mesh::Grid<double>().relax({});
    mesh::inlined();
    hidden(1, 0.03);
    logarithms();
    return 0;
}
