#include "formats/profile/sampled/hot_code.h"

#include "base/index.h"
#include "formats/binary/loops.h"

enum { MAX_FUNCTIONS = 100, MAX_LINES = 200, LONGEST_FUNCTION_BYTES = 1 << 20 };
static const double MIN_SHARE = 0.001; /* of all CPU time, for a function to be listed */

typedef struct {
    const tr_place *place;
    const char *function, *module;
    double seconds;
} spot;

typedef struct {
    const char *name, *module;
    double seconds;
    GArray *spots;
} function;

/* The loops of the latest function, since spots come in the order of their addresses. */
typedef struct {
    tr_decoder *decoder;
    int machine;
    const tr_place *place;
    tr_loops *loops;
    tr_notes *notes;
} decoding;

static void free_function(void *data)
{
    g_array_unref(((function *)data)->spots);
    g_free(data);
}

static int hottest_first(const void *left, const void *right)
{
    const function *a = *(function *const *)left, *b = *(function *const *)right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds ? 1 : -1) : strcmp(a->name, b->name);
}

/* A new array with one spot for each place and stack. */
static GArray *add_up(const tr_paths *paths, const GPtrArray *processes)
{
    GArray *sums = g_array_new(false, false, sizeof(spot));
    g_auto(tr_index) known = {0};
    for (size_t p = 0; p < processes->len; p++) {
        const GArray *spots = processes->pdata[p];
        for (size_t i = 0; i < spots->len; i++) {
            const tr_sampled_spot *s = &g_array_index(spots, tr_sampled_spot, i);
            uint32_t number = tr_index_add(&known, tr_pair_key(s->place, s->stack));
            if (number == sums->len)
                g_array_append_vals(sums,
                                    &(spot){tr_places_at(paths->places, s->place),
                                            paths->stacks->name[s->stack],
                                            tr_tree_origin(paths->stacks, s->stack).module},
                                    1);
            g_array_index(sums, spot, number).seconds += s->seconds;
        }
    }
    return sums;
}

static GPtrArray *group_by_function(const GArray *spots)
{
    GPtrArray *functions = g_ptr_array_new_with_free_func(free_function);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < spots->len; i++) {
        const spot *s = &g_array_index(spots, spot, i);
        char *name = (char *)s->function;
        function *f = g_hash_table_lookup(by_name, name);
        if (!f) {
            f = g_memdup2(&(function){name, s->module, 0, g_array_new(false, false, sizeof(spot))},
                          sizeof *f);
            g_hash_table_insert(by_name, name, f);
            g_ptr_array_add(functions, f);
        }
        f->seconds += s->seconds;
        g_array_append_vals(f->spots, s, 1);
    }
    g_ptr_array_sort(functions, hottest_first);
    return functions;
}

static int by_file_and_number(const void *left, const void *right)
{
    const tr_line *a = left, *b = right;
    return a->file != b->file ? strcmp(a->file, b->file)
                              : (a->number > b->number) - (a->number < b->number);
}

static int longest_line_first(const void *left, const void *right)
{
    const tr_line *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static void add_lines(GArray *lines, const GArray *spots)
{
    for (size_t i = 0; i < spots->len; i++) {
        const spot *s = &g_array_index(spots, spot, i);
        const tr_frame *frame = &s->place->frames[s->place->frame_count - 1];
        if (frame->file)
            g_array_append_vals(lines, &(tr_line){frame->file, frame->line, s->seconds}, 1);
    }
    g_array_sort(lines, by_file_and_number);
    tr_line *all = (void *)lines->data;
    guint kept = 0;
    for (guint i = 0; i < lines->len; i++) {
        if (kept > 0 && by_file_and_number(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].seconds += all[i].seconds;
        else
            all[kept++] = all[i];
    }
    g_array_sort(g_array_set_size(lines, kept), longest_line_first);
    g_array_sort(g_array_set_size(lines, MIN(kept, MAX_LINES)), by_file_and_number);
}

static tr_mix mix_at(decoding *d, const tr_place *place)
{
    if (!place->binary || place->function == 0)
        return (tr_mix){0};
    if (d->machine != tr_binary_machine(place->binary)) {
        g_autoptr(GError) error = NULL;
        g_clear_pointer(&d->decoder, tr_decoder_free);
        d->machine = tr_binary_machine(place->binary);
        d->decoder = tr_decoder_new(d->machine, &error);
        if (error)
            tr_note(d->notes, "the instructions were not decoded: %s", error->message);
    }
    if (!d->decoder)
        return (tr_mix){0};
    if (!d->loops || d->place->binary != place->binary || d->place->function != place->function) {
        size_t size = MIN(place->function_bytes, LONGEST_FUNCTION_BYTES);
        g_clear_pointer(&d->loops, tr_loops_free);
        d->place = place;
        d->loops = tr_loops_new(d->decoder, tr_binary_code(place->binary, place->function, size),
                                place->function);
    }
    return tr_loops_mix_at(d->loops, place->address);
}

static int by_address(const void *left, const void *right)
{
    const tr_place *a = ((const spot *)left)->place, *b = ((const spot *)right)->place;
    return (a->address > b->address) - (a->address < b->address);
}

tr_code *tr_hot_code(const tr_paths *paths, const GPtrArray *processes, tr_notes *notes)
{
    tr_code *code = tr_code_new();
    g_autoptr(GArray) sums = add_up(paths, processes);
    g_autoptr(GPtrArray) functions = group_by_function(sums);
    for (size_t i = 0; i < functions->len; i++)
        code->seconds += ((function *)functions->pdata[i])->seconds;
    decoding d = {.notes = notes};
    for (size_t i = 0; i < MIN(functions->len, MAX_FUNCTIONS); i++) {
        const function *f = functions->pdata[i];
        if (f->seconds < MIN_SHARE * code->seconds)
            break;
        g_array_sort(f->spots, by_address);
        const spot *spots = (void *)f->spots->data;
        tr_function *listed = tr_code_add_function(code, f->name, f->module);
        listed->seconds = f->seconds;
        add_lines(listed->lines, f->spots);
        for (size_t s = 0; s < f->spots->len; s++) {
            tr_mix mix = mix_at(&d, spots[s].place);
            tr_mix_add(&listed->mix, &mix, spots[s].seconds);
            if (spots[s].place->failure)
                tr_note(notes, "some functions have no names, since %s", spots[s].place->failure);
        }
    }
    g_clear_pointer(&d.loops, tr_loops_free);
    g_clear_pointer(&d.decoder, tr_decoder_free);
    return code;
}
