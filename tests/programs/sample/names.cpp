// Each function with WORK takes 0.03 s.
#include <vector>

#include "work.h"

namespace mesh
{
template <typename T> struct Grid {
    NOINLINE void relax(const std::vector<T> &) const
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
NOINLINE void hidden(int unused, double seconds)
{
    WORK(seconds);
}
} // namespace

int main()
{
    mesh::Grid<double>().relax({});
    mesh::inlined();
    hidden(1, 0.03);
    return 0;
}
