/* Stands in for libnvidia-ml.so.1: an idle GPU, and one that is 75% busy with 2 of 8 GiB in use.
 * Each has 5,000 cores at 2 GHz. */
#include <stdint.h>

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlShutdown(void)
{
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, uintptr_t *device)
{
    *device = index;
    return 0;
}

int nvmlDeviceGetUtilizationRates(uintptr_t device, unsigned *kernels_and_memory)
{
    kernels_and_memory[0] = device ? 75 : 0;
    kernels_and_memory[1] = 10;
    return 0;
}

int nvmlDeviceGetMemoryInfo(uintptr_t device, unsigned long long *total_free_used)
{
    total_free_used[0] = 8ULL << 30;
    total_free_used[2] = device ? 2ULL << 30 : 0;
    total_free_used[1] = total_free_used[0] - total_free_used[2];
    return 0;
}

int nvmlDeviceGetMaxClockInfo(uintptr_t device, int clock, unsigned *mhz)
{
    (void)device;
    *mhz = clock == 1 ? 2000 : 1;
    return 0;
}

int nvmlDeviceGetNumGpuCores(uintptr_t device, unsigned *cores)
{
    (void)device;
    *cores = 5000;
    return 0;
}
