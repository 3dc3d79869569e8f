/* Fixed work below 60 frames of two functions, to time what a sampler costs. */
static volatile double sum;

__attribute__((noinline)) static void second(int depth);

// NOLINTBEGIN(misc-no-recursion): for a deep stack
__attribute__((noinline)) static void first(int depth)
{
    if (depth > 0)
        second(depth - 1);
    for (long i = 0; depth == 0 && i < 400000000; i++)
        sum = sum + (double)i;
    sum = sum + 1;
}

static void second(int depth)
{
    first(depth - 1);
    sum = sum + 2;
}
// NOLINTEND(misc-no-recursion)

int main(void)
{
    first(60);
    return 0;
}
