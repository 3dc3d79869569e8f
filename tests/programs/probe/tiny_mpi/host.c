/* Has no MPI itself, and runs the plugins that its arguments name, as Python does. */
#include <dlfcn.h>
#include <stddef.h>

__attribute__((weak)) int MPI_Init(int *argc, char ***argv);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        ((void (*)(void))dlsym(dlopen(argv[i], RTLD_NOW | RTLD_LOCAL), "run"))();
    return MPI_Init != NULL;
}
