/* Calls the tool as Kokkos does on a GPU, where a launch returns at once and a fence waits. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static void *tool;

static uint64_t begin(const char *hook, const char *name)
{
    uint64_t id = 0;
    ((void (*)(const char *, uint32_t, uint64_t *))dlsym(tool, hook))(name, 0, &id);
    return id;
}

static void end(const char *hook, uint64_t id)
{
    ((void (*)(uint64_t))dlsym(tool, hook))(id);
}

static void fence(const char *name, unsigned milliseconds)
{
    uint64_t id = begin("kokkosp_begin_fence", name);
    usleep(1000 * milliseconds);
    end("kokkosp_end_fence", id);
}

int main(void)
{
    const char *for_tool = "Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence";
    tool = dlopen(getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW);
    fence(for_tool, 0);
    uint64_t kernel = begin("kokkosp_begin_parallel_for", "flux");
    fence(for_tool, 30);
    end("kokkosp_end_parallel_for", kernel);
    fence("the program's own", 0);
    return 0;
}
