#include "formats/profile/caliper/layout.h"

#include "base/bounds.h"
#include "base/number.h"
#include "formats/profile/caliper/syntax.h"

typedef struct field field;
struct field {
    const tr_cali_attribute *attribute;
    bool parsed;       /* as a number, into `value` */
    unsigned unused;   /* how many plain fields in a row, from this one on, are not parsed */
    bool plain;        /* a number, so without escapes, and no part of the path */
    tr_column *column; /* if it is a metric */
    const field *total, *weight; /* of a mean, if the record has them */
    bool own_event_only; /* a duration since the begin event, which counts only for a region */
    double value;
};

typedef struct {
    char *text; /* the attribute list */
    size_t text_size;
    field *fields;
    size_t count;
    GPtrArray *metrics; /* the fields that go into columns */
    const field *rank, *order;
    bool ends_other;
} layout;

struct tr_cali_layouts {
    tr_run *run;
    const tr_read_opts *opts;
    tr_cali_context *context;
    GHashTable *by_text;
    layout *last;
    GString *scratch, *part;
    double last_rank;
    uint32_t last_location;
};

static void free_layout(void *data)
{
    layout *l = data;
    g_free(l->text);
    g_free(l->fields);
    g_clear_pointer(&l->metrics, g_ptr_array_unref);
    g_free(l);
}

tr_cali_layouts *tr_cali_layouts_new(tr_run *run, const tr_read_opts *opts,
                                     tr_cali_context *context)
{
    tr_cali_layouts *layouts = g_new(tr_cali_layouts, 1);
    *layouts = (tr_cali_layouts){
        .run = run,
        .opts = opts,
        .context = context,
        .by_text = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_layout),
        .scratch = g_string_new(NULL),
        .part = g_string_new(NULL),
        .last_rank = NAN,
    };
    return layouts;
}

void tr_cali_layouts_free(tr_cali_layouts *layouts)
{
    g_hash_table_unref(layouts->by_text);
    g_string_free(layouts->scratch, true);
    g_string_free(layouts->part, true);
    g_free(layouts);
}

/* The numeric field named `prefix` + `rest`, which is then marked as needed. */
static const field *companion(layout *l, const char *prefix, const char *rest)
{
    for (field *f = l->fields; f < l->fields + l->count; f++) {
        tr_str name = tr_str_of(f->attribute->name);
        if (f->plain && tr_str_skip(&name, prefix) && tr_str_is(name, rest)) {
            f->parsed = true;
            return f;
        }
    }
    return NULL;
}

static void plan_metric(layout *l, field *f)
{
    const char *name = f->attribute->name;
    const tr_metric *metric = &f->column->metric;
    f->parsed = true;
    f->own_event_only = strstr(name, "time.inclusive.duration");
    g_ptr_array_add(l->metrics, f);
    if (metric->combine == TR_COMBINE_MEAN) {
        const char *averaged = name + strlen("avg#");
        f->total = companion(l, "sum#", averaged);
        f->total = f->total ? f->total : companion(l, "avg.sum#", averaged);
        f->weight = companion(l, "avg.count#", averaged);
        f->weight = f->weight || metric->over_ranks ? f->weight : companion(l, "count", "");
    }
}

static bool has_exclusive_twin(const layout *l, const tr_metric *metric)
{
    for (size_t i = 0; metric->kind == TR_KIND_INCLUSIVE && i < l->count; i++) {
        const tr_column *other = l->fields[i].column;
        if (other && other->metric.kind == TR_KIND_EXCLUSIVE &&
            tr_metrics_are_twins(&other->metric, metric))
            return true;
    }
    return false;
}

static bool plan(const tr_cali_layouts *layouts, layout *l, GError **error)
{
    const tr_metric *main = NULL;
    for (field *f = l->fields; f < l->fields + l->count; f++) {
        const tr_cali_attribute *a = f->attribute;
        l->ends_other |= a->ends_other;
        f->plain = a->numeric && !a->in_path && !a->splits;
        if (!f->plain)
            continue;
        l->rank = a->role == TR_CALI_RANK ? f : l->rank;
        l->order = a->role == TR_CALI_ORDER ? f : l->order;
        f->parsed = l->rank == f || l->order == f;
        if (a->role == TR_CALI_METRIC && !a->hidden) {
            tr_metric metric = tr_cali_metric(a->name, a->alias, a->unit);
            f->column = tr_run_column(layouts->run, &metric, error);
            if (!f->column)
                return false;
            main = !main || metric.priority > main->priority ? &f->column->metric : main;
        }
    }
    l->metrics = g_ptr_array_new();
    for (field *f = l->fields; f < l->fields + l->count; f++) {
        if (f->column && tr_wants_metric(layouts->opts, &f->column->metric, main) &&
            !(layouts->opts->only_exclusive && has_exclusive_twin(l, &f->column->metric)))
            plan_metric(l, f);
        else if (f->column)
            f->column->skipped = true;
    }
    for (size_t i = l->count; i-- > 0;)
        l->fields[i].unused =
            l->fields[i].plain && !l->fields[i].parsed ? l->fields[i + 1].unused + 1 : 0;
    return true;
}

static bool list_fields(tr_cali_context *context, layout *l, tr_str attributes, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint64_t));
    if (!tr_cali_parse_ids(attributes, ids, error))
        return false;
    if (ids->len > TR_MAX_METRICS)
        return tr_fail(error, TR_ERROR_INPUT, "more values in one record than the limit of %d",
                       TR_MAX_METRICS);
    l->count = ids->len;
    l->fields = g_new0(field, l->count + 1);
    for (size_t i = 0; i < l->count; i++) {
        l->fields[i].attribute =
            tr_cali_attribute_of(context, g_array_index(ids, uint64_t, i), error);
        if (!l->fields[i].attribute)
            return false;
    }
    return true;
}

tr_str tr_cali_last_attributes(const tr_cali_layouts *layouts)
{
    return layouts->last ? (tr_str){layouts->last->text, layouts->last->text_size} : (tr_str){0};
}

static layout *find_layout(tr_cali_layouts *layouts, tr_str attributes, GError **error)
{
    layout *l = layouts->last;
    if (l && l->text == attributes.at)
        return l;
    g_string_append_len(g_string_truncate(layouts->scratch, 0), attributes.at,
                        (gssize)attributes.size);
    l = g_hash_table_lookup(layouts->by_text, layouts->scratch->str);
    if (!l || l->text_size != attributes.size) {
        l = g_new0(layout, 1);
        if (!list_fields(layouts->context, l, attributes, error) || !plan(layouts, l, error)) {
            free_layout(l);
            return NULL;
        }
        l->text = g_strdup(layouts->scratch->str);
        l->text_size = attributes.size;
        g_hash_table_insert(layouts->by_text, l->text, l);
    }
    return layouts->last = l;
}

static bool miscounted(const layout *l, const char *how, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "the record has %s values than its %zu attributes", how,
                   l->count);
}

/* For a value that is not a plain number in a numeric field. Returns its end, or NULL. */
static const char *read_text(tr_cali_layouts *layouts, field *f, tr_cali_place *place,
                             const char *at, const char *end, GError **error)
{
    tr_str text = tr_str_between(at, tr_cali_until(at, end, '='));
    f->value = NAN;
    if (f->parsed && text.size > 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "expected a number for '%s', found '%.*s'",
                    f->attribute->name, TR_STR_ARG(text));
        return NULL;
    }
    if (f->attribute->splits) {
        tr_str part = tr_cali_unescape(text, layouts->scratch);
        place->part =
            g_string_append_len(g_string_truncate(layouts->part, 0), part.at, (gssize)part.size)
                ->str;
    } else if (f->attribute->in_path) {
        place->row = tr_tree_child(layouts->run->tree, place->row,
                                   tr_cali_unescape(text, layouts->scratch), error);
        if (place->row == TR_NO_NODE)
            return NULL;
    }
    return text.at + text.size;
}

static bool read_values(tr_cali_layouts *layouts, layout *l, tr_cali_place *place, tr_str data,
                        GError **error)
{
    const char *p = data.at, *end = data.at + data.size;
    for (field *f = l->fields, *last = f + l->count - 1; f <= last; f++, p++) {
        const char *stop = f->parsed ? tr_scan_number(p, end, &f->value) : NULL;
        if (f->unused > 1) {
            p = tr_skip_bytes(p, end, '=', f->unused - 1);
            f += f->unused - 1;
            if (!p)
                return miscounted(l, "fewer", error);
        }
        if (f->unused)
            p = tr_find_byte(p, end, '=');
        else if (stop && (stop == end || *stop == '='))
            p = stop;
        else if (!(p = read_text(layouts, f, place, p, end, error)))
            return false;
        if (p == end)
            return f == last || miscounted(l, "fewer", error);
    }
    return miscounted(l, "more", error);
}

static inline void add_field(const field *f, tr_node row, uint32_t location)
{
    if (f->column->metric.combine == TR_COMBINE_MEAN)
        tr_column_add_mean(f->column, row, location, f->value, f->total ? f->total->value : NAN,
                           f->weight ? f->weight->value : NAN);
    else
        tr_column_add(f->column, row, location, f->value);
}

bool tr_cali_add_values(tr_cali_layouts *layouts, tr_cali_place place, tr_str attributes,
                        tr_str data, GError **error)
{
    layout *l = find_layout(layouts, attributes, error);
    if (!l || !read_values(layouts, l, &place, data, error))
        return false;
    if (l->rank && !isnan(l->rank->value)) {
        if (l->rank->value != layouts->last_rank &&
            !tr_cali_location(layouts->run, l->rank->value, &layouts->last_location, error))
            return false;
        layouts->last_rank = l->rank->value;
        place.location = layouts->last_location;
    }
    if (place.row == TR_NO_NODE)
        return true;

    double *order = &layouts->run->tree->order[place.row];
    if (l->order && !(*order <= l->order->value))
        *order = l->order->value;
    tr_node row = place.row;
    if (place.part &&
        !tr_cali_split(layouts->run, layouts->opts->split_by, tr_str_of(place.part), &row, error))
        return false;
    bool ends_other = place.ends_other || l->ends_other;
    for (size_t i = 0; i < l->metrics->len; i++) {
        const field *f = l->metrics->pdata[i];
        if (f->own_event_only && ends_other)
            continue;
        add_field(f, row, place.location);
        if (row != place.row && f->column->metric.kind == TR_KIND_INCLUSIVE)
            add_field(f, place.row, place.location);
    }
    return true;
}

bool tr_cali_add_globals(tr_cali_layouts *layouts, tr_str attributes, tr_str data, GError **error)
{
    layout l = {0};
    bool ok = list_fields(layouts->context, &l, attributes, error);
    g_autofree field *fields = l.fields;
    const char *p = data.at, *end = data.at + data.size;
    for (size_t i = 0; ok && i < l.count; i++, p++) {
        tr_str raw = tr_str_between(p, tr_cali_until(p, end, '='));
        p += raw.size;
        if ((p == end) != (i + 1 == l.count))
            return miscounted(&l, p == end ? "fewer" : "more", error);
        tr_str plain = tr_cali_unescape(raw, layouts->scratch);
        g_autofree char *text = g_strndup(plain.at, plain.size);
        if (!fields[i].attribute->hidden)
            tr_metadata_add(&layouts->run->metadata, fields[i].attribute->name, text,
                            fields[i].attribute->numeric);
    }
    return ok;
}
