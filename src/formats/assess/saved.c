#include "formats/assess/saved.h"

#include "formats/assess/evidence.h"
#include "formats/assess/tools.h"
#include "formats/json_profile.h"

#define ASSESSMENT_FORMAT "treering-assessment"
#define MACHINE_FORMAT "treering-machine"

enum { VERSION = 1 };

// clang-format off
#define MEMBER(type, name) {#name, offsetof(type, name)}
static const tr_member CEILING[] = {
    MEMBER(tr_ceiling, one_core), MEMBER(tr_ceiling, all_cores),
    MEMBER(tr_ceiling, one_core_bytes), MEMBER(tr_ceiling, all_cores_bytes), {0}};
static const tr_member WORK[] = {
    MEMBER(tr_work, seconds), MEMBER(tr_work, cores),
    MEMBER(tr_work, flops_per_s), MEMBER(tr_work, bytes_per_s), {0}};
static const tr_member TIMING[] = {
    MEMBER(tr_timing, nodes), MEMBER(tr_timing, cores), MEMBER(tr_timing, size), MEMBER(tr_timing, seconds),
    MEMBER(tr_timing, load_balance), MEMBER(tr_timing, communication), {0}};
// clang-format on

static void put_members(tr_json_writer *w, const void *from, const tr_member *members)
{
    for (const tr_member *m = members; m->key; m++)
        tr_json_put_number(w, m->key, G_STRUCT_MEMBER(double, from, m->offset));
}

/* No quantity here is negative. */
static double amount_in(const tr_json *object, const char *key)
{
    double value = object ? tr_json_number_in(object, key) : NAN;
    return value >= 0 && isfinite(value) ? value : NAN;
}

static void take_members(void *to, const tr_json *object, const tr_member *members)
{
    for (const tr_member *m = members; m->key; m++)
        G_STRUCT_MEMBER(double, to, m->offset) = amount_in(object, m->key);
}

static void put_hardware(const tr_hardware *h, tr_json_writer *w)
{
    tr_json_put_text(w, "host", h->host);
    tr_json_put_text(w, "cpu", h->cpu);
    tr_json_put_text(w, "gpus", h->gpus);
    put_members(w, h, TR_HARDWARE_NUMBERS);
    tr_json_open(w, "ceilings", '[');
    for (const tr_ceiling *c = h->ceilings; c < h->ceilings + h->count; c++) {
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", c->name);
        tr_json_put_text(w, "unit", c->is_bandwidth ? "B/s" : "FLOP/s");
        put_members(w, c, CEILING);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

void tr_write_hardware(tr_sink *out, const tr_hardware *h)
{
    tr_json_writer w = {.out = out->text};
    tr_json_open(&w, NULL, '{');
    tr_json_put_text(&w, "format", MACHINE_FORMAT);
    tr_json_put_number(&w, "version", VERSION);
    put_hardware(h, &w);
    tr_json_close(&w, '}');
}

static GArray *timings_of(const tr_evidence *e, tr_topic topic)
{
    return topic == TR_TOPIC_INTRA_NODE   ? e->intra.timings
           : topic == TR_TOPIC_INTER_NODE ? e->inter.timings
                                          : NULL;
}

static void put_numbers(const tr_evidence *e, const char *section, tr_json_writer *w)
{
    for (const tr_evidence_number *number = TR_EVIDENCE_NUMBERS; number->key; number++)
        if (strcmp(number->section, section) == 0)
            tr_json_put_number(w, number->key, *tr_evidence_at(e, number));
}

static void put_topic(const tr_evidence *e, tr_topic topic, tr_json_writer *w)
{
    const tr_provenance *of = &e->of[topic];
    const GArray *rows = topic == TR_TOPIC_CORE ? e->core.work : timings_of(e, topic);
    tr_json_open(w, TR_TOPIC_KEYS[topic], '{');
    tr_json_put_text(w, "source", of->source);
    tr_json_put_text(w, "obstacle", of->obstacle);
    tr_json_put_text(w, "records", of->records);
    tr_json_open(w, "warnings", '[');
    for (size_t i = 0; i < of->warnings->len; i++)
        tr_json_put_text(w, NULL, of->warnings->pdata[i]);
    tr_json_close(w, ']');
    put_numbers(e, TR_TOPIC_KEYS[topic], w);
    if (rows) {
        tr_json_open(w, topic == TR_TOPIC_CORE ? "work" : "timings", '[');
        for (size_t i = 0; i < rows->len; i++) {
            tr_json_open_flat(w, NULL, '{');
            if (topic == TR_TOPIC_CORE) {
                tr_json_put_text(w, "name", g_array_index(rows, tr_work, i).name);
                put_members(w, &g_array_index(rows, tr_work, i), WORK);
            } else {
                put_members(w, &g_array_index(rows, tr_timing, i), TIMING);
            }
            tr_json_close(w, '}');
        }
        tr_json_close(w, ']');
    }
    tr_json_close(w, '}');
}

void tr_describe_assessment_format(const tr_evidence *e, tr_json_writer *w)
{
    tr_json_put_text(w, "format", ASSESSMENT_FORMAT);
    tr_json_put_number(w, "version", VERSION);
    tr_json_put_text(w, "program", e->program.typed);
}

void tr_describe_evidence(const tr_evidence *e, tr_json_writer *w)
{
    tr_json_open(w, "evidence", '{');
    tr_json_open(w, "program", '{');
    tr_json_put_text(w, "recorded", e->program.recorded);
    tr_json_put_text(w, "sha256", e->program.sha256);
    tr_json_put_text(w, "build", e->program.build);
    tr_json_close(w, '}');
    tr_json_open_flat(w, "conditions", '{');
    put_numbers(e, "conditions", w);
    tr_json_close(w, '}');
    tr_json_open(w, "machine", '{');
    put_hardware(&e->hardware, w);
    tr_json_close(w, '}');
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++)
        put_topic(e, topic, w);
    tr_json_close(w, '}');
}

bool tr_evidence_save(const tr_evidence *e, const char *path, GError **error)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    tr_json_writer w = {.out = sink->text};
    tr_json_open(&w, NULL, '{');
    tr_describe_assessment_format(e, &w);
    tr_describe_evidence(e, &w);
    tr_json_close(&w, '}');
    return tr_sink_commit(sink, path, error);
}

static bool take_hardware(tr_hardware *h, const tr_json_doc *doc, const tr_json *object,
                          GError **error)
{
    const tr_json *ceilings = tr_json_get(object, "ceilings", TR_JSON_ARRAY);
    if (!ceilings)
        return tr_json_fail(error, doc, object, "expected 'ceilings'");
    *h = (tr_hardware){g_intern_string(tr_json_string_in(object, "host")),
                       g_intern_string(tr_json_string_in(object, "cpu")),
                       g_intern_string(tr_json_string_in(object, "gpus"))};
    take_members(h, object, TR_HARDWARE_NUMBERS);
    TR_JSON_EACH (item, ceilings) {
        const char *name = tr_json_string_in(item, "name"), *unit = tr_json_string_in(item, "unit");
        bool is_bandwidth = g_strcmp0(unit, "B/s") == 0;
        tr_ceiling *c = name && (is_bandwidth || g_strcmp0(unit, "FLOP/s") == 0)
                            ? tr_hardware_ceiling(h, name, is_bandwidth)
                            : NULL;
        if (c)
            take_members(c, item, CEILING);
        if (!c || !(fmin(c->one_core, c->all_cores) > 0))
            return tr_json_fail(error, doc, item,
                                "expected at most %d ceilings, each with a 'name', a 'unit' of "
                                "FLOP/s or B/s, and a rate above 0 for 'one_core' or 'all_cores'",
                                TR_MAX_CEILINGS);
    }
    return true;
}

static bool take_rows(tr_evidence *e, tr_topic topic, const tr_json_doc *doc, const tr_json *rows,
                      GArray *all, GError **error)
{
    TR_JSON_EACH (row, rows) {
        tr_work work = {tr_evidence_keep(e, tr_json_string_in(row, "name"))};
        tr_timing timing = {0};
        take_members(&work, row, WORK);
        take_members(&timing, row, TIMING);
        bool has_place = topic == TR_TOPIC_CORE         ? work.name && work.cores >= 1
                         : topic == TR_TOPIC_INTRA_NODE ? timing.cores >= 1
                                                        : timing.nodes >= 1;
        if (!has_place || !(work.seconds > 0) || timing.size == 0)
            return tr_json_fail(error, doc, row,
                                "expected 'seconds' above 0, and what they are the time of");
        g_array_append_vals(all, topic == TR_TOPIC_CORE ? (void *)&work : &timing, 1);
    }
    return true;
}

static void take_text(tr_evidence *e, const char **text, const tr_json *object, const char *key)
{
    const char *found = tr_json_string_in(object, key);
    *text = found ? tr_evidence_keep(e, found) : *text;
}

static void take_provenance(tr_evidence *e, tr_topic topic, const tr_json *object)
{
    enum { MAX_WARNINGS = 100 };
    tr_provenance *of = &e->of[topic];
    const tr_json *warnings = tr_json_get(object, "warnings", TR_JSON_ARRAY);
    if (tr_json_string_in(object, "source"))
        tr_evidence_credit(e, topic, tr_json_string_in(object, "source"));
    take_text(e, &of->obstacle, object, "obstacle");
    take_text(e, &of->records, object, "records");
    if (warnings)
        TR_JSON_EACH (warning, warnings)
            if (warning->type == TR_JSON_STRING && of->warnings->len < MAX_WARNINGS)
                tr_note(of->warnings, "%s", warning->string);
}

static void take_numbers(tr_evidence *e, const char *section, const tr_json *object,
                         bool keeps_known)
{
    for (const tr_evidence_number *number = TR_EVIDENCE_NUMBERS; number->key; number++) {
        double value = strcmp(number->section, section) == 0 ? amount_in(object, number->key) : NAN,
               *own = tr_evidence_at(e, number);
        *own = isnan(value) || (keeps_known && !isnan(*own)) ? *own : value;
    }
}

/* The runs of sweeps add up. Of all else, it takes what the evidence lacks. */
static bool take_topic(tr_evidence *e, tr_topic topic, const tr_json_doc *doc,
                       const tr_json *object, GError **error)
{
    bool is_core = topic == TR_TOPIC_CORE, is_begun = e->of[topic].source;
    g_autoptr(GArray) work = g_array_new(false, false, sizeof(tr_work));
    GArray *all = is_core ? work : timings_of(e, topic);
    const tr_json *rows = tr_json_get(object, is_core ? "work" : "timings", TR_JSON_ARRAY);
    if (all && rows && !take_rows(e, topic, doc, rows, all, error))
        return false;
    bool is_of_use = is_core
                         ? tr_complete_work(e->core.work, work)
                         : topic != TR_TOPIC_IO || (amount_in(object, "ranks") == e->io.ranks &&
                                                    amount_in(object, "seconds") == e->io.seconds);
    if (is_of_use || !is_begun) {
        take_numbers(e, TR_TOPIC_KEYS[topic], object, is_begun);
        take_provenance(e, topic, object);
    }
    return true;
}

static bool take_evidence(tr_evidence *e, const tr_json_doc *doc, GError **error)
{
    const tr_json *root = tr_json_root(doc), *all = tr_json_get(root, "evidence", TR_JSON_OBJECT),
                  *machine = tr_json_get(all, "machine", TR_JSON_OBJECT);
    if (!machine)
        return tr_json_fail(error, doc, root, "expected the 'evidence', with its 'machine'");
    const tr_json *program = tr_json_get(all, "program", TR_JSON_OBJECT);
    tr_program_id id = {tr_json_string_in(root, "program"), tr_json_string_in(program, "recorded"),
                        tr_json_string_in(program, "sha256"), tr_json_string_in(program, "build")};
    if (!tr_evidence_admit(e, id, "the assessment", error))
        return tr_json_blame(doc, root, error);
    take_numbers(e, "conditions", tr_json_get(all, "conditions", TR_JSON_OBJECT), false);
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++) {
        const tr_json *object = tr_json_get(all, TR_TOPIC_KEYS[topic], TR_JSON_OBJECT);
        if (object && !take_topic(e, topic, doc, object, error))
            return false;
    }
    tr_hardware h;
    if (!take_hardware(&h, doc, machine, error))
        return false;
    tr_hardware_complete(&e->hardware, &h);
    return true;
}

static bool read_saved(tr_evidence *e, tr_stream *in, GError **error)
{
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    if (!doc || !tr_check_version(doc, VERSION, error))
        return false;
    const tr_json *root = tr_json_root(doc);
    if (g_strcmp0(tr_json_string_in(root, "format"), MACHINE_FORMAT) != 0)
        return take_evidence(e, doc, error);
    tr_hardware h;
    if (!take_hardware(&h, doc, root, error))
        return false;
    tr_hardware_merge(&e->hardware, &h);
    return true;
}

static bool is_assessment(tr_str head)
{
    return tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" ASSESSMENT_FORMAT "\"");
}

static bool sniff_saved(const char *path G_GNUC_UNUSED, tr_str head)
{
    return is_assessment(head) ||
           (tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" MACHINE_FORMAT "\""));
}

const tr_reader tr_reader_saved = {.holds = "a saved assessment or a machine's ceilings",
                                   .sniff = sniff_saved,
                                   .add_evidence = read_saved};

bool tr_is_saved_assessment(const char *path)
{
    g_autofree char *inside = g_build_filename(path, TR_ASSESSMENT_FILE, NULL);
    g_autoptr(tr_stream) in =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tr_stream_open(path, NULL, NULL) : NULL;
    return in ? is_assessment(tr_stream_head(in)) : g_file_test(inside, G_FILE_TEST_IS_REGULAR);
}

bool tr_hardware_read_record(tr_hardware *hardware, const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    const tr_json *machine = doc ? tr_json_get(tr_json_root(doc), "machine", TR_JSON_OBJECT) : NULL,
                  *topology = machine ? tr_json_get(machine, "topology", TR_JSON_OBJECT) : NULL;
    if (topology) {
        tr_hardware h = {g_intern_string(tr_json_string_in(machine, "host")),
                         g_intern_string(tr_json_string_in(machine, "cpu"))};
        take_members(&h, topology, TR_HARDWARE_NUMBERS);
        h.all_caches_bytes = h.cache_bytes[2] * h.packages; /* at least */
        tr_hardware_complete(hardware, &h);
    }
    return doc;
}
