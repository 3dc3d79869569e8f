/* Python and other hosts load their MPI late and with RTLD_LOCAL, and may hold a second one, or a
 * serial library's stubs. So each calling module gets the functions that the loader would have
 * given it, which are looked up at its first call. */
#include "modules/mpi/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const SYMBOLS[MPI_FUNCTION_COUNT] = {
#define FUNCTION(name, ...) "MPI_" #name, "PMPI_" #name,
#include "modules/mpi/calls.h"
#undef FUNCTION
};

/* Every MPI has it, stubs included, and it is not wrapped. */
static const char WITNESS[] = "MPI_Comm_rank";

typedef struct caller {
    struct caller *next;
    uintptr_t start, end; /* of its code */
    mpi_library library;
} caller;

static const mpi_library NO_LIBRARY;
static caller *_Atomic callers;
static PROBE_THREAD_LOCAL const mpi_library *last_used;

/* The linker marks the ends of the probe's own code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _etext[] __attribute__((visibility("hidden")));

bool mpi_is_in_probe(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)_etext;
}

int mpi_function_place(const char *symbol)
{
    for (int place = 0; place < MPI_FUNCTION_COUNT; place++)
        if (strcmp(symbol, SYMBOLS[place]) == 0)
            return place;
    return -1;
}

/* In the loader's order: the global modules first, and then those that `scope` depends on. */
static void *look_up(void *scope, const char *symbol)
{
    void *found = dlsym(RTLD_NEXT, symbol);
    if (!found && scope)
        found = dlsym(scope, symbol);
    return mpi_is_in_probe(found) ? NULL : found;
}

static bool defines(void *handle, const Dl_info *module, const char *symbol)
{
    Dl_info owner;
    void *found = dlsym(handle, symbol);
    return found && dladdr(found, &owner) && owner.dli_fbase == module->dli_fbase;
}

/* See ../../mpi.c. A description of another MPI than this one is of no use. */
static bool load_description(mpi_library *library)
{
    const char *path = getenv("TREERING_PROBE_MPI");
    void *handle = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    void (*describe)(probe_mpi_abi *) = NULL;
    if (handle && dlsym(handle, "PMPI_Comm_rank") == (void *)library->comm_rank)
        describe = (void (*)(probe_mpi_abi *))dlsym(handle, "treering_probe_describe_mpi");
    if (describe)
        describe(&library->abi);
    if (handle)
        dlclose(handle);
    return describe;
}

/* The values are those of each family's mpi.h. */
static const probe_mpi_abi MPI_5 = {.handle_bytes = sizeof(void *),
                                    .comm_world = 0x101,
                                    .in_place = 1,
                                    .proc_null = -3,
                                    .status_bytes = 32,
                                    .tag_offset = 4,
                                    .comm_self = 0x102,
                                    .comm_null = 0x100,
                                    .byte = 0x247,
                                    .root = -4,
                                    .lock_exclusive = 301};
static const probe_mpi_abi MPICH = {.handle_bytes = sizeof(int),
                                    .comm_world = 0x44000000,
                                    .in_place = UINTPTR_MAX,
                                    .proc_null = -1,
                                    .status_bytes = 20,
                                    .source_offset = 8,
                                    .tag_offset = 12,
                                    .status_ignore = 1,
                                    .statuses_ignore = 1,
                                    .comm_self = 0x44000001,
                                    .comm_null = 0x04000000,
                                    .byte = 0x4C00010D,
                                    .root = -3,
                                    .lock_exclusive = 234};

/* The executable may hold a copy of the object, and then that is the one in use. */
static uintptr_t object_of(void *handle, const char *symbol)
{
    void *copy = dlsym(RTLD_DEFAULT, symbol);
    return (uintptr_t)(copy ? copy : dlsym(handle, symbol));
}

static probe_mpi_abi describe_open_mpi(void *handle)
{
    return (probe_mpi_abi){.handle_bytes = sizeof(void *),
                           .comm_world = object_of(handle, "ompi_mpi_comm_world"),
                           .in_place = 1,
                           .proc_null = -2,
                           .status_bytes = 24,
                           .tag_offset = 4,
                           .comm_self = object_of(handle, "ompi_mpi_comm_self"),
                           .comm_null = object_of(handle, "ompi_mpi_comm_null"),
                           .byte = object_of(handle, "ompi_mpi_byte"),
                           .root = -4,
                           .lock_exclusive = 1};
}

/* The marks have to be in the very module that is called: a translating layer has an ABI of its
 * own, whichever MPI lies below it. */
static bool recognize_abi(mpi_library *library, void *handle, const Dl_info *module)
{
    const char *slash = strrchr(module->dli_fname, '/');
    if (strncmp(slash ? slash + 1 : module->dli_fname, "libmpi_abi.", 11) == 0)
        library->abi = MPI_5;
    else if (defines(handle, module, "ompi_mpi_comm_world"))
        library->abi = describe_open_mpi(handle);
    else if (defines(handle, module, "MPIR_Dup_fn"))
        library->abi = MPICH;
    else
        return load_description(library);
    return true;
}

static bool find_tracing_functions(mpi_library *library, void *scope)
{
    library->group_from_pset = look_up(scope, "PMPI_Group_from_session_pset");
    return (library->get_elements = look_up(scope, "PMPI_Get_elements_x")) &&
           (library->test_cancelled = look_up(scope, "PMPI_Test_cancelled")) &&
           (library->comm_group = look_up(scope, "PMPI_Comm_group")) &&
           (library->comm_remote_group = look_up(scope, "PMPI_Comm_remote_group")) &&
           (library->group_rank = look_up(scope, "PMPI_Group_rank")) &&
           (library->group_size = look_up(scope, "PMPI_Group_size")) &&
           (library->group_free = look_up(scope, "PMPI_Group_free")) &&
           (library->translate_ranks = look_up(scope, "PMPI_Group_translate_ranks")) &&
           (library->create_keyval = look_up(scope, "PMPI_Comm_create_keyval")) &&
           (library->set_attribute = look_up(scope, "PMPI_Comm_set_attr"));
}

static void find_functions(mpi_library *library, void *scope)
{
    for (int place = 0; place < MPI_FUNCTION_COUNT; place++)
        library->functions[place] = look_up(scope, SYMBOLS[place]);
}

/* The handle that this takes is never closed, so the library's functions stay where they are. */
static void fill_library(mpi_library *library, void *scope)
{
    find_functions(library, scope);
    library->comm_rank = look_up(scope, "PMPI_Comm_rank");
    library->comm_size = look_up(scope, "PMPI_Comm_size");
    library->comm_remote_size = look_up(scope, "PMPI_Comm_remote_size");
    library->comm_test_inter = look_up(scope, "PMPI_Comm_test_inter");
    library->type_size = look_up(scope, "PMPI_Type_size_x");
    library->is_mpi = library->comm_rank;
    Dl_info module;
    void *inside = library->is_mpi ? (void *)library->comm_rank : look_up(scope, WITNESS);
    void *handle = inside && dladdr(inside, &module)
                       ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    library->has_abi = handle && library->is_mpi && library->comm_size &&
                       library->comm_remote_size && library->comm_test_inter &&
                       library->type_size && recognize_abi(library, handle, &module);
    library->can_trace =
        library->has_abi && library->abi.status_bytes > 0 && find_tracing_functions(library, scope);
}

static bool has_any_function(void *scope)
{
    for (int place = 0; place < MPI_FUNCTION_COUNT; place++)
        if (look_up(scope, SYMBOLS[place]))
            return true;
    return false;
}

typedef struct {
    uintptr_t address; /* find the module that holds this, or with 0... */
    int skip;          /* ...the one after this many */
    uintptr_t start, end;
    char path[4096];
} module_search;

static int match_module(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    module_search *search = data;
    bool is_found = search->address == 0 && search->skip-- == 0;
    for (int i = 0; search->address != 0 && !is_found && i < module->dlpi_phnum; i++) {
        search->start = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
        search->end = search->start + module->dlpi_phdr[i].p_memsz;
        is_found = module->dlpi_phdr[i].p_type == PT_LOAD && search->address >= search->start &&
                   search->address < search->end;
    }
    if (is_found)
        snprintf(search->path, sizeof search->path, "%s", module->dlpi_name);
    return is_found;
}

/* NULL for the executable, whose scope is the global one. */
static void *open_scope(const char *path)
{
    return *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static bool fill_from_module(mpi_library *library, const char *path, bool needs_witness)
{
    void *scope = open_scope(path);
    bool has_mpi = look_up(scope, WITNESS) || (!needs_witness && has_any_function(scope));
    if (has_mpi)
        fill_library(library, scope);
    if (scope)
        dlclose(scope);
    return has_mpi;
}

/* For a caller that links no MPI, such as an interpreter that an extension's tail call returns to:
 * the one that this thread used last, or else the first that is loaded. */
static bool fill_from_anywhere(mpi_library *library)
{
    if (last_used) {
        *library = *last_used;
        return true;
    }
    for (int skip = 0;; skip++) {
        module_search search = {.skip = skip};
        if (!dl_iterate_phdr(match_module, &search))
            return false;
        if (fill_from_module(library, search.path, true))
            return true;
    }
}

static const mpi_library *add_caller(const void *address)
{
    caller *added = calloc(1, sizeof *added);
    if (!added)
        return last_used ? last_used : &NO_LIBRARY;
    module_search search = {.address = (uintptr_t)address};
    if (!dl_iterate_phdr(match_module, &search)) { /* generated code */
        search.start = search.address & ~(uintptr_t)0xFFFF;
        search.end = search.start + 0x10000;
    }
    if (fill_from_module(&added->library, search.path, false)) {
        mpi_unbind_missing(&added->library, address);
    } else if (!fill_from_anywhere(&added->library)) {
        free(added);
        return &NO_LIBRARY;
    }
    added->start = search.start;
    added->end = search.end;
    added->next = callers;
    while (!atomic_compare_exchange_weak(&callers, &added->next, added))
        continue;
    return &added->library;
}

const mpi_library *mpi_library_of(const void *address)
{
    if (mpi_is_in_probe(address) && last_used) /* MPI_NAME has jumped to PMPI_NAME */
        return last_used;
    for (const caller *known = callers; known; known = known->next)
        if ((uintptr_t)address >= known->start && (uintptr_t)address < known->end)
            return last_used = &known->library;
    int saved = errno;
    const mpi_library *library = add_caller(address);
    dlerror(); /* of our failed look-ups */
    errno = saved;
    return library == &NO_LIBRARY ? library : (last_used = library);
}

/* For the modules that the process starts with, which may test a reference before any call. Also
 * where the probe records nothing, since its wrappers are there all the same. */
__attribute__((constructor(102))) static void unbind_at_start(void)
{
    int saved = errno;
    mpi_library linked = {0};
    if (look_up(NULL, WITNESS))
        find_functions(&linked, NULL);
    mpi_unbind_missing(&linked, NULL);
    dlerror();
    errno = saved;
}
