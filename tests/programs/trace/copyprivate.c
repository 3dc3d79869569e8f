/* One of two threads takes 0.3 s to get a value, which the other waits for. */
#include <unistd.h>

int main(void)
{
    int sum = 0;
#pragma omp parallel num_threads(2) reduction(+ : sum)
    {
        int value;
#pragma omp barrier
#pragma omp single copyprivate(value)
        value = 1 + usleep(300000);
        sum += value;
    }
    return sum != 2;
}
