/* pprof's profile.proto. A sample has a value for each type, and its locations from the leaf up. A
 * location has a line for each function that was inlined there, the innermost first. */
#include "base/bounds.h"
#include "formats/binary/names.h"
#include "formats/profile/stacks/protobuf.h"
#include "formats/reader.h"

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DEFAULT_TYPE = 14 };
enum { ID = 1 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { MAPPING_FILE = 5 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

typedef struct {
    const char *name;
    tr_origin origin;
} frame;

typedef struct {
    tr_run *run;
    GPtrArray *strings;
    GStringChunk *names;
    GHashTable *modules, *functions, *locations; /* by id: texts, frames, and arrays of those */
    GArray *divisors;                            /* by type: from its unit to that of its metric */
    GArray *ids, *values;
} parser;

static void clear_parser(parser *p)
{
    g_ptr_array_unref(p->strings);
    g_string_chunk_free(p->names);
    g_hash_table_unref(p->modules);
    g_hash_table_unref(p->functions);
    g_hash_table_unref(p->locations);
    g_array_unref(p->divisors);
    g_array_unref(p->ids);
    g_array_unref(p->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static const char *string_in(const parser *p, tr_str message, uint64_t number)
{
    uint64_t index = tr_proto_integer(message, number);
    return index < p->strings->len ? p->strings->pdata[index] : "";
}

static void *id_in(tr_str message, uint64_t number)
{
    return GSIZE_TO_POINTER(tr_proto_integer(message, number));
}

static bool take_string(parser *p, tr_str text, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_add(p->strings, g_string_chunk_insert_len(p->names, text.at, (gssize)text.size));
    return true;
}

static bool take_mapping(parser *p, tr_str message, G_GNUC_UNUSED GError **error)
{
    const char *path = string_in(p, message, MAPPING_FILE), *slash = strrchr(path, '/');
    if (*path)
        g_hash_table_insert(p->modules, id_in(message, ID), (char *)(slash ? slash + 1 : path));
    return true;
}

static bool take_function(parser *p, tr_str message, G_GNUC_UNUSED GError **error)
{
    const char *name = string_in(p, message, FUNCTION_NAME),
               *file = string_in(p, message, FUNCTION_FILE);
    g_autofree char *plain = g_str_has_prefix(name, "_Z") ? tr_function_name(name) : NULL;
    frame f = {plain && *plain ? g_string_chunk_insert(p->names, plain) : name,
               {.file = *file ? file : NULL}};
    if (*name)
        g_hash_table_insert(p->functions, id_in(message, ID), g_memdup2(&f, sizeof f));
    return true;
}

static bool take_location(parser *p, tr_str message, G_GNUC_UNUSED GError **error)
{
    GArray *frames = g_array_new(false, false, sizeof(frame));
    const char *module = g_hash_table_lookup(p->modules, id_in(message, LOCATION_MAPPING));
    g_hash_table_insert(p->locations, id_in(message, ID), frames);
    for (tr_proto_field line; tr_proto_take_field(&message, &line);) {
        const frame *f = line.number == LOCATION_LINE
                             ? g_hash_table_lookup(p->functions, id_in(line.bytes, LINE_FUNCTION))
                             : NULL;
        if (f)
            g_array_append_vals(frames, &(frame){f->name, {module, f->origin.file}}, 1);
    }
    if (frames->len == 0) {
        g_autofree char *name = g_strdup_printf("[%s]", module ? module : "unknown");
        g_array_append_vals(frames, &(frame){g_string_chunk_insert(p->names, name), {module}}, 1);
    }
    return true;
}

/* The last type is the main one, unless the file names another. */
static bool take_type(parser *p, tr_str message, GError **error)
{
    const char *name = string_in(p, message, TYPE_NAME), *unit = string_in(p, message, TYPE_UNIT);
    unit = strcmp(unit, "count") == 0 ? "" : strcmp(unit, "bytes") == 0 ? "B" : unit;
    double seconds = tr_unit_seconds(unit);
    tr_metric metric = tr_metric_named(name, NULL, seconds > 0 ? "s" : unit);
    metric.priority = (int)p->run->columns->len;
    if (p->run->columns->len == TR_MAX_METRICS || !*name)
        return tr_fail(error, TR_ERROR_INPUT, "too many types of sample, or one without a name");
    tr_run_add_column(p->run, &metric);
    g_array_append_vals(p->divisors,
                        &(double){!metric.is_time ? 1
                                  : seconds < 1   ? round(1 / seconds)
                                                  : 1 / seconds},
                        1);
    return true;
}

static tr_node add_frames(tr_tree *tree, tr_node row, const GArray *frames, GError **error)
{
    for (guint i = frames->len; i-- > 0;) {
        const frame *f = &g_array_index(frames, frame, i);
        size_t known = tree->count;
        row = tr_tree_child(tree, row, tr_str_of(f->name), error);
        if (row == TR_NO_NODE)
            break;
        if (row == known)
            tr_tree_set_origin(tree, row, f->origin);
    }
    return row;
}

static bool take_sample(parser *p, tr_str message, GError **error)
{
    tr_proto_integers(message, SAMPLE_LOCATIONS, p->ids);
    tr_proto_integers(message, SAMPLE_VALUES, p->values);
    if (p->values->len != p->run->columns->len)
        return tr_fail(error, TR_ERROR_INPUT, "a sample does not have a value of each type");
    tr_node row = p->ids->len > 0
                      ? TR_NO_NODE
                      : tr_tree_child(p->run->tree, TR_NO_NODE, tr_str_of("(no stack)"), error);
    for (guint i = p->ids->len; i-- > 0;) {
        const GArray *frames =
            g_hash_table_lookup(p->locations, GSIZE_TO_POINTER(g_array_index(p->ids, uint64_t, i)));
        if (!frames)
            return tr_fail(error, TR_ERROR_INPUT, "a sample has a location that the file lacks");
        if ((row = add_frames(p->run->tree, row, frames, error)) == TR_NO_NODE)
            break;
    }
    for (guint v = 0; row != TR_NO_NODE && v < p->values->len; v++)
        tr_column_add(p->run->columns->pdata[v], row, TR_WHOLE_RUN,
                      (double)g_array_index(p->values, int64_t, v) /
                          g_array_index(p->divisors, double, v));
    return row != TR_NO_NODE;
}

/* A file has its parts in any order, so each kind is read once those that it refers to are. */
static bool read_parts(parser *p, tr_str file, GError **error)
{
    static const struct {
        uint64_t number;
        bool (*take)(parser *p, tr_str message, GError **error);
    } PARTS[] = {{STRING, take_string},     {MAPPING, take_mapping},  {FUNCTION, take_function},
                 {LOCATION, take_location}, {SAMPLE_TYPE, take_type}, {SAMPLE, take_sample}};
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        tr_str rest = file;
        for (tr_proto_field field; tr_proto_take_field(&rest, &field);)
            if (field.number == PARTS[i].number && field.bytes.at &&
                !PARTS[i].take(p, field.bytes, error))
                return false;
        if (rest.size > 0 || p->strings->len == 0)
            return tr_fail(error, TR_ERROR_INPUT, "the pprof file is cut off or damaged");
    }
    return true;
}

static bool read_pprof(tr_source *source, GError **error)
{
    tr_str file;
    if (!tr_stream_rest(source->in, &file, error))
        return false;
    g_auto(parser)
        p = {.run = tr_source_add_run(source, NULL),
             .strings = g_ptr_array_new(),
             .names = g_string_chunk_new(1 << 16),
             .modules = g_hash_table_new(NULL, NULL),
             .functions = g_hash_table_new_full(NULL, NULL, NULL, g_free),
             .locations = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
             .divisors = g_array_new(false, false, sizeof(double)),
             .ids = g_array_new(false, false, sizeof(uint64_t)),
             .values = g_array_new(false, false, sizeof(uint64_t))};
    p.run->sums_threads = true;
    if (!read_parts(&p, file, error))
        return tr_stream_blame(source->in, error);
    const char *preferred = string_in(&p, file, DEFAULT_TYPE);
    for (size_t i = 0; i < p.run->columns->len; i++) {
        tr_metric *metric = &((tr_column *)p.run->columns->pdata[i])->metric;
        metric->priority = strcmp(metric->name, preferred) == 0 ? TR_MAX_METRICS : metric->priority;
    }
    if (g_hash_table_size(p.functions) == 0)
        tr_note(p.run->notes, "the file has no symbols; `pprof -proto PROGRAM FILE` adds them");
    return true;
}

static bool is_value_type(tr_str message)
{
    tr_proto_field name, unit;
    return tr_proto_take_field(&message, &name) && name.number == TYPE_NAME && !name.bytes.at &&
           tr_proto_take_field(&message, &unit) && unit.number == TYPE_UNIT && message.size == 0;
}

/* The format has no signature. Its fields are numbered up to 15, and the types come early. */
static bool sniff_pprof(const char *path G_GNUC_UNUSED, tr_str head)
{
    size_t fields = 0;
    bool has_type = false;
    for (tr_proto_field field; fields < 1000 && tr_proto_take_field(&head, &field); fields++) {
        if (field.number > 15 || (field.number <= STRING && !field.bytes.at))
            return false;
        has_type |= field.number == SAMPLE_TYPE && is_value_type(field.bytes);
    }
    return has_type && fields >= 3;
}

const tr_reader tr_reader_pprof = {
    .name = "pprof", .has_raw_names = true, .sniff = sniff_pprof, .read = read_pprof};
