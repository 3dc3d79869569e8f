#include "modules/openmp/runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

#include "modules/openmp/teams.h"

enum { KNOWN_CALLERS = 16 };

typedef struct {
    uintptr_t address, start, end;
    const char *path;
    size_t order; /* of loading */
} loaded_object;

static int match_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    loaded_object *object = data;
    object->order++;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && object->address - start < segment->p_memsz) {
            object->start = start;
            object->end = start + segment->p_memsz;
            object->path = info->dlpi_name;
            return 1;
        }
    }
    return 0;
}

static loaded_object object_at(const void *address)
{
    loaded_object object = {.address = (uintptr_t)address};
    dl_iterate_phdr(match_object, &object);
    return object;
}

/* In the object, or in those that it depends on. */
static void *find_from(const char *path, const char *name)
{
    void *library = path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = library ? dlsym(library, name) : NULL;
    if (library) /* past the wrapper, since nothing is unloaded */
        ((__typeof__(&dlclose))dlsym(RTLD_NEXT, "dlclose"))(library);
    return found && object_at(found).start != object_at(find_from).start ? found : NULL;
}

typedef struct {
    size_t skip;
    const char *path;
} object_search;

static int take_path(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    object_search *search = data;
    search->path = info->dlpi_name;
    return search->skip-- == 0;
}

/* As the loader would have: a global definition that was there first, or else the caller's own. */
static void *resolve(const loaded_object *caller, const char *name)
{
    void *global = probe_find_next(name);
    if (global && object_at(global).order < caller->order)
        return global;
    void *own = find_from(caller->path, name);
    return own ? own : global;
}

/* After a tail call the caller is not known. Then it is the runtime that this thread used last, or
 * else the first that is loaded. */
static void *guess(const void *last_used, const char *name)
{
    void *found = last_used ? find_from(object_at(last_used).path, name) : NULL;
    for (size_t skip = 0; !found; skip++) {
        object_search search = {skip};
        if (!dl_iterate_phdr(take_path, &search))
            break;
        found = find_from(search.path, name);
    }
    return found;
}

void *openmp_look_up(const void *caller, const probe_real *real)
{
    static PROBE_THREAD_LOCAL struct {
        uintptr_t start, end;
        const char *name;
        void *function;
        unsigned unloads;
    } known[KNOWN_CALLERS];
    static PROBE_THREAD_LOCAL unsigned oldest;
    static PROBE_THREAD_LOCAL void *last_used;
    const char *name = real->name;
    for (size_t i = 0; i < KNOWN_CALLERS; i++)
        if (known[i].name == name && (uintptr_t)caller >= known[i].start &&
            (uintptr_t)caller < known[i].end && known[i].unloads == sample_unload_count())
            return last_used = known[i].function;
    int saved = errno;
    loaded_object object = object_at(caller);
    void *function = resolve(&object, name);
    if (function)
        known[oldest++ % KNOWN_CALLERS] =
            (__typeof__(*known)){object.start, object.end, name, function, sample_unload_count()};
    else
        function = guess(last_used, name);
    dlerror(); /* of our failed look-ups */
    errno = saved;
    return last_used = function;
}
