#include "formats/profile/sampled/places.h"

#include <inttypes.h>

#include "base/index.h"
#include "base/text.h"

enum { ADDRESS_BITS = 48 };

/* Of OpenBLAS's own pool of threads. */
static const char *const SPINNERS[] = {"blas_thread_server", "exec_blas", "exec_blas_async_wait",
                                       NULL};

typedef struct {
    const char *name;
    tr_owner owner;
    tr_binary *binary;
    char *failure;
} module;

struct tr_places {
    tr_index module_numbers, place_numbers;
    GArray *modules;
    GPtrArray *places;
};

static void clear_module(void *data)
{
    module *m = data;
    g_clear_pointer(&m->binary, tr_binary_free);
    g_free(m->failure);
}

static void free_place(void *place)
{
    g_free(((tr_place *)place)->frames);
    g_free(place);
}

tr_places *tr_places_new(void)
{
    tr_places *places = g_new0(tr_places, 1);
    places->modules = g_array_new(false, false, sizeof(module));
    g_array_set_clear_func(places->modules, clear_module);
    places->places = g_ptr_array_new_with_free_func(free_place);
    return places;
}

void tr_places_free(tr_places *places)
{
    tr_index_clear(&places->module_numbers);
    tr_index_clear(&places->place_numbers);
    g_array_unref(places->modules);
    g_ptr_array_unref(places->places);
    g_free(places);
}

static tr_owner owner_of_module(const char *name)
{
    static GRegex *system, *openmp, *mpi, *nobody;
    if (tr_text_matches(&system,
                        "^(lib(c|m|mvec|pthread|dl|rt|gcc_s|stdc\\+\\+|c\\+\\+|gfortran|quadmath)[."
                        "-](so|\\d)|ld-(linux|\\d))",
                        name))
        return TR_OWNER_SYSTEM;
    if (tr_text_matches(&openmp, "^lib(gomp|omp|iomp5|nvomp|craymp)[.-]", name))
        return TR_OWNER_OPENMP;
    if (tr_text_matches(&mpi, "^libmpi(ch)?(fort|cxx|_\\w+)?[.-]", name))
        return TR_OWNER_MPI;
    return tr_text_matches(&nobody, "^(libtreering-probe|\\[vdso\\])", name) ? TR_OWNER_NOBODY
                                                                             : TR_OWNER_PROGRAM;
}

static uint32_t add_module(tr_places *places, tr_raw_image image)
{
    uint64_t key = tr_scramble((uintptr_t)image.path) + (uintptr_t)image.build_id;
    uint32_t number = tr_index_add(&places->module_numbers, key);
    if (number < places->modules->len)
        return number;
    g_autofree char *path = g_strdup(image.path);
    if (g_str_has_suffix(path, " (deleted)"))
        path[strlen(path) - strlen(" (deleted)")] = '\0';
    module m = {g_intern_string(strrchr(path, '/') ? strrchr(path, '/') + 1 : path)};
    m.owner = owner_of_module(m.name);
    g_autoptr(GError) error = NULL;
    if (m.owner != TR_OWNER_NOBODY && *path == '/' && !g_str_has_prefix(path, "/memfd:"))
        m.binary = tr_binary_open(path, image.build_id, &error);
    m.failure = error ? g_strdup(error->message) : NULL;
    g_array_append_val(places->modules, m);
    return number;
}

/* A function without a symbol is called by its address, and never by the nearest name. */
static const char *name_without_symbol(const tr_place *place)
{
    g_autofree char *name = place->function > 0
                                ? g_strdup_printf("%s+0x%" PRIx64, place->module, place->function)
                            : *place->module ? g_strdup_printf("(code in %s)", place->module)
                                             : g_strdup("(generated code)");
    return g_intern_string(name);
}

/* An OpenMP runtime may be linked into the program. */
static bool is_openmp_function(const char *name)
{
    return g_str_has_prefix(name, "__kmp") || g_str_has_prefix(name, "GOMP_") ||
           g_str_has_prefix(name, "gomp_");
}

static tr_place *new_place(const module *m, const tr_raw_node *frame)
{
    tr_place place = {m->owner,   false,          m->name,         m->binary,
                      m->failure, frame->address, frame->function, frame->function_bytes};
    GArray *frames = g_array_new(false, true, sizeof(tr_frame));
    if (m->binary)
        tr_binary_frames(m->binary, frame->address, frame->function, m->owner == TR_OWNER_PROGRAM,
                         frames);
    place.frame_count = g_array_set_size(frames, MAX(frames->len, 1))->len;
    place.frames = (void *)g_array_free(frames, false);
    place.has_symbol = place.frames[0].function;
    if (!place.has_symbol)
        place.frames[0].function = name_without_symbol(&place);
    place.spins = g_strv_contains(SPINNERS, place.frames[0].function);
    if (m->binary && tr_binary_is_stub(m->binary, frame->address))
        place.owner = TR_OWNER_NOBODY;
    else if (is_openmp_function(place.frames[0].function))
        place.owner = TR_OWNER_OPENMP;
    return g_memdup2(&place, sizeof place);
}

uint32_t tr_places_add(tr_places *places, const tr_raw_node *frame)
{
    uint32_t m = add_module(places, frame->image);
    uint32_t number =
        tr_index_add(&places->place_numbers, ((uint64_t)m << ADDRESS_BITS) ^ frame->address);
    if (number == places->places->len)
        g_ptr_array_add(places->places,
                        new_place(&g_array_index(places->modules, module, m), frame));
    return number;
}

const tr_place *tr_places_at(const tr_places *places, uint32_t number)
{
    return places->places->pdata[number];
}
