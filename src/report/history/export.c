#include "report/history/export.h"

#include "analysis/history/views.h"
#include "base/date.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "store/store.h"

enum { COMMIT, BENCHMARK, MACHINE, CONFIGURATION, METRIC, REGION, UNIT, FIELDS };
static const char *const KEYS[FIELDS] = {"commit", "benchmark", "machine", "configuration",
                                         "metric", "region",    "unit"};

typedef struct {
    const char *fields[FIELDS]; /* NULL where there is none */
    const tr_entry *entry;
    double date, value;
    size_t repeat; /* from 0, among those that are otherwise alike */
} sample;

static void each_sample(const tr_history *history, const tr_track *track,
                        void (*visit)(void *, const sample *), void *data)
{
    const tr_subject *subject = track->subject;
    g_autofree char *path =
        track->region != TR_NO_NODE ? tr_region_path(history->ledger->tree, track->region) : NULL;
    sample s = {{NULL, subject->benchmark, subject->machine, subject->configuration,
                 track->gauge.name, path, *track->gauge.unit ? track->gauge.unit : NULL}};
    for (const tr_reading *point = track->points; point < track->points + track->count; point++) {
        s.entry = tr_ledger_entry(history->ledger, point->entry);
        s.repeat = s.fields[COMMIT] == s.entry->stamp.commit && s.date == s.entry->stamp.date
                       ? s.repeat + 1
                       : 0;
        s.fields[COMMIT] = s.entry->stamp.commit;
        s.date = s.entry->stamp.date;
        s.value = point->value;
        visit(data, &s);
    }
}

static void write_line(void *data, const sample *s)
{
    tr_sink *out = data;
    g_string_append(out->text, isnan(s->date) ? "-" : tr_format_date(s->date).text);
    for (size_t f = 0; f < FIELDS; f++) {
        const char *text = s->fields[f];
        if (text)
            g_string_append_printf(out->text, " %s=", KEYS[f]);
        if (text && *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./:+-")])
            g_string_append(out->text, text);
        else if (text)
            tr_json_put_text(&(tr_json_writer){.out = out->text}, NULL, text);
    }
    g_string_append_printf(out->text, " value=%s\n", tr_number_exact(s->value).text);
    tr_sink_drain(out);
}

void tr_export_lines(tr_sink *out, const tr_history *history)
{
    for (size_t t = 0; t < history->tracks->len; t++)
        each_sample(history, history->tracks->pdata[t], write_line, out);
}

static void put_sample(tr_json_writer *w, const char *date_key, const sample *s)
{
    tr_json_open_flat(w, NULL, '{');
    tr_json_put_text(w, date_key, isnan(s->date) ? NULL : tr_format_date(s->date).text);
    for (size_t f = 0; f < FIELDS; f++)
        tr_json_put_text(w, KEYS[f], s->fields[f]);
    tr_json_put_real(w, "value", s->value); /* Elasticsearch takes the first one's type for all */
    tr_json_close(w, '}');
}

/* The name does not rest on the configuration's title, which grows when another one is added. */
static void write_document(void *data, const sample *s)
{
    tr_sink *out = data;
    g_autofree char *setup =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, s->entry->setup->spelling);
    g_autofree char *key =
        g_strdup_printf("%s %.0f %zu %s\n%s\n%s", setup, s->date, s->repeat, s->fields[COMMIT],
                        s->fields[METRIC], s->fields[REGION] ? s->fields[REGION] : "");
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    name[32] = '\0';
    tr_json_writer w = tr_json_writer_for(out);
    tr_json_open_flat(&w, NULL, '{');
    tr_json_open(&w, "index", '{');
    tr_json_put_text(&w, "_id", name);
    tr_json_close(&w, '}');
    tr_json_close(&w, '}');
    put_sample(&w, "@timestamp", s);
}

void tr_export_elasticsearch(tr_sink *out, const tr_history *history)
{
    for (size_t t = 0; t < history->tracks->len; t++)
        each_sample(history, history->tracks->pdata[t], write_document, out);
}

static void write_item(void *writer, const sample *s)
{
    put_sample(writer, "date", s);
}

static void add_file(GArray *files, char *path, GString *text)
{
    g_array_append_vals(files, &(tr_store_file){path, g_string_free_to_bytes(text)}, 1);
}

static void list_file(tr_json_writer *w, const char *name, const char *file)
{
    tr_json_open_flat(w, NULL, '{');
    tr_json_put_text(w, "name", name);
    tr_json_put_text(w, "file", file);
    tr_json_close(w, '}');
}

/* JSONata, which gets the chosen files as a list of {name, content}. */
static const char PLOT[] =
    "(\n"
    "  $line := function ($file) {(\n"
    "    $whole := [$file.content[region = null and metric = $file.content[0].metric]];\n"
    "    {\"label\": $file.name, \"showLine\": true, \"fill\": false,\n"
    "     \"data\": [$map($whole, function ($run, $i) { {\"x\": $i, \"y\": $run.value} })]}\n"
    "  )};\n"
    "  {\"type\": \"scatter\", \"data\": {\"datasets\": [$map($, $line)]}}\n"
    ")\n";

GArray *tr_export_ginkgo(const tr_history *history)
{
    GArray *files = tr_store_files_new();
    tr_json_writer list = {.out = g_string_new(NULL)}, plots = {.out = g_string_new(NULL)};
    tr_json_open(&list, NULL, '[');
    for (size_t t = 0; t < history->tracks->len;) {
        const tr_subject *subject = ((tr_track *)history->tracks->pdata[t])->subject;
        tr_json_writer data = {.out = g_string_new(NULL)};
        tr_json_open(&data, NULL, '[');
        for (; t < history->tracks->len &&
               ((tr_track *)history->tracks->pdata[t])->subject == subject;
             t++)
            each_sample(history, history->tracks->pdata[t], write_item, &data);
        tr_json_close(&data, ']');
        g_autofree char *machine = tr_store_name(subject->machine ? subject->machine : "unknown"),
                        *benchmark = tr_store_name(subject->benchmark),
                        *configuration = tr_store_name(
                            subject->configuration ? subject->configuration : "default"),
                        *file = g_strdup_printf("%s/%s/%s.json", machine, benchmark, configuration),
                        *title = tr_subject_title(subject);
        list_file(&list, title, file);
        add_file(files, g_strconcat("data/", file, NULL), data.out);
    }
    tr_json_close(&list, ']');
    tr_json_open(&plots, NULL, '[');
    list_file(&plots, "Whole runs, oldest first", "history.jsonata");
    tr_json_close(&plots, ']');
    add_file(files, g_strdup("data/list.json"), list.out);
    add_file(files, g_strdup("plots/list.json"), plots.out);
    add_file(files, g_strdup("plots/history.jsonata"), g_string_new(PLOT));
    return files;
}
