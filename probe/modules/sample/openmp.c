/* Hangs OpenMP's workers below the call path that opened their parallel region.
 *
 * LLVM's and Intel's runtimes report regions through OMPT. GCC's has no such interface, so the
 * functions that open a region are wrapped, and each thread enters its body through `run_body`. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#include "core/wrap.h"
#include "modules/sample/sampler.h"

/* Finding the runtime. A Python process may hold several, each loaded for one extension alone. */

enum { KNOWN_CALLERS = 8 };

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

/* As the loader would have: a global definition that was there first, or else the caller's own. */
static void *resolve(const loaded_object *caller, const char *name)
{
    void *global = dlsym(RTLD_NEXT, name);
    if (!caller->path || !*caller->path || (global && object_at(global).order < caller->order))
        return global;
    void *library = dlopen(caller->path, RTLD_LAZY | RTLD_NOLOAD);
    void *own = library ? dlsym(library, name) : NULL;
    if (library) /* past the wrapper, since nothing is unloaded */
        ((__typeof__(&dlclose))dlsym(RTLD_NEXT, "dlclose"))(library);
    return own ? own : global;
}

static void *find_runtime(const void *body, const probe_real *real)
{
    if (real->function) /* the program has had it from its start */
        return real->function;
    const char *name = real->name;
    static PROBE_THREAD_LOCAL struct {
        uintptr_t start, end;
        const char *name;
        void *function;
        unsigned unloads;
    } known[KNOWN_CALLERS];
    static PROBE_THREAD_LOCAL unsigned oldest;
    for (size_t i = 0; i < KNOWN_CALLERS; i++)
        if (known[i].name == name && (uintptr_t)body >= known[i].start &&
            (uintptr_t)body < known[i].end && known[i].unloads == sample_unload_count())
            return known[i].function;
    int saved = errno;
    loaded_object caller = object_at(body);
    void *function = resolve(&caller, name);
    known[oldest++ % KNOWN_CALLERS] =
        (__typeof__(*known)){caller.start, caller.end, name, function, sample_unload_count()};
    errno = saved;
    return function;
}

/* GCC's runtime */

typedef void body_function(void *);

typedef struct {
    void *first_word; /* of the data, where GOMP_parallel_reductions looks for its list */
    body_function *body;
    void *data;
    sample_node *node;
} parallel_region;

/* LLVM's runtime has GCC's functions too, and would report the region a second time. */
static PROBE_THREAD_LOCAL bool is_opening;

static void run_body(void *data)
{
    const parallel_region *region = data;
    is_opening = false;
    sample_join(region->node);
    region->body(region->data);
}

#define BARE(...) __VA_ARGS__
#define WRAP_PARALLEL(name, parameters, ...)                                                       \
    PROBE_WRAPPER(void, name, (body_function * body, void *data, BARE parameters))                 \
    {                                                                                              \
        __typeof__(&wrap_##name) real = find_runtime(body, &real_##name);                          \
        parallel_region region = {.body = body, .data = data};                                     \
        is_opening = (region.node = sample_open(SAMPLE_TEAM, NULL, &region));                      \
        real(region.node ? run_body : body, region.node ? &region : data, __VA_ARGS__);            \
        sample_close(&region);                                                                     \
    }
#define WRAP_LOOP(schedule)                                                                        \
    WRAP_PARALLEL(GOMP_parallel_loop_##schedule,                                                   \
                  (unsigned threads, long from, long to, long step, long chunk, unsigned flags),   \
                  threads, from, to, step, chunk, flags)
#define WRAP_RUNTIME_LOOP(schedule)                                                                \
    WRAP_PARALLEL(GOMP_parallel_loop_##schedule,                                                   \
                  (unsigned threads, long from, long to, long step, unsigned flags), threads,      \
                  from, to, step, flags)

WRAP_PARALLEL(GOMP_parallel, (unsigned threads, unsigned flags), threads, flags)
WRAP_PARALLEL(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags), threads,
              count, flags)
WRAP_LOOP(static)
WRAP_LOOP(dynamic)
WRAP_LOOP(guided)
WRAP_LOOP(nonmonotonic_dynamic)
WRAP_LOOP(nonmonotonic_guided)
WRAP_RUNTIME_LOOP(runtime)
WRAP_RUNTIME_LOOP(nonmonotonic_runtime)
WRAP_RUNTIME_LOOP(maybe_nonmonotonic_runtime)

PROBE_WRAPPER(unsigned, GOMP_parallel_reductions,
              (body_function * body, void *data, unsigned threads, unsigned flags))
{
    __typeof__(&wrap_GOMP_parallel_reductions) real =
        find_runtime(body, &real_GOMP_parallel_reductions);
    parallel_region region = {*(void **)data, body, data};
    is_opening = (region.node = sample_open(SAMPLE_TEAM, NULL, &region));
    unsigned result =
        real(region.node ? run_body : body, region.node ? &region : data, threads, flags);
    sample_close(&region);
    return result;
}

/* OMPT, with the types and numbers of the OpenMP 5.0 specification, section 4.4 */

enum { OMPT_PARALLEL_BEGIN = 3, OMPT_PARALLEL_END = 4, OMPT_IMPLICIT_TASK = 7 };
enum { OMPT_SCOPE_BEGIN = 1 };

typedef union {
    uint64_t value;
    void *pointer;
} ompt_data;

typedef void ompt_function(void);

typedef struct {
    int (*initialize)(ompt_function *(*look_up)(const char *name), int device, ompt_data *tool);
    void (*finalize)(ompt_data *tool);
    ompt_data tool;
} ompt_tool;

/* The runtime may move a region's data, so the node itself is what closes the scope. */
static void parallel_begin(ompt_data *task, const void *frame, ompt_data *parallel)
{
    (void)task, (void)frame;
    parallel->pointer = is_opening ? NULL : sample_open(SAMPLE_TEAM, NULL, NULL);
}

static void parallel_end(ompt_data *parallel)
{
    if (parallel->pointer)
        sample_close(parallel->pointer);
}

static void implicit_task(int endpoint, ompt_data *parallel)
{
    if (endpoint == OMPT_SCOPE_BEGIN && parallel)
        sample_join(parallel->pointer);
}

static int initialize_tool(ompt_function *(*look_up)(const char *name), int device, ompt_data *tool)
{
    (void)device, (void)tool;
    int (*set)(int, ompt_function *) = (int (*)(int, ompt_function *))look_up("ompt_set_callback");
    if (!set)
        return false;
    set(OMPT_PARALLEL_BEGIN, (ompt_function *)parallel_begin);
    set(OMPT_PARALLEL_END, (ompt_function *)parallel_end);
    set(OMPT_IMPLICIT_TASK, (ompt_function *)implicit_task);
    return true;
}

static void finalize_tool(ompt_data *tool)
{
    (void)tool;
}

/* A runtime takes one tool, and the user's own comes first. */
PROBE_WRAPPER(ompt_tool *, ompt_start_tool, (unsigned version, const char *runtime))
{
    static ompt_tool sampler = {initialize_tool, finalize_tool};
    __auto_type next = PROBE_REAL(ompt_start_tool);
    ompt_tool *other = next ? next(version, runtime) : NULL;
    return other || !sample_is_on() || getenv("OMP_TOOL_LIBRARIES") ? other : &sampler;
}
