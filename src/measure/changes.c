#include "measure/changes.h"

#include "measure/record.h"

struct tr_versions {
    tr_lab *lab;
    GHashTable *fingerprints; /* by case */
    const tr_case *first;
    tr_fingerprint *shared; /* the first case's, with the files of all cases */
};

static void add_files(tr_fingerprint *into, const tr_fingerprint *f)
{
    for (size_t part = TR_PART_CODE; part <= TR_PART_DATA; part++)
        TR_EACH_PAIR (file, f->parts[part])
            tr_pairs_set(into->parts[part], file->name, file->text);
}

tr_versions *tr_versions_new(tr_lab *lab, const GPtrArray *cases, GError **error)
{
    g_autoptr(tr_versions) v = g_new0(tr_versions, 1);
    v->lab = lab;
    v->fingerprints = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tr_fingerprint_free);
    v->first = cases->pdata[0];
    for (size_t i = 0; i < cases->len; i++) {
        g_auto(tr_trial_setup) s = {0};
        if (!tr_set_up(&s, lab, cases->pdata[i], 0, error))
            return NULL;
        tr_fingerprint *f = tr_setup_fingerprint(&s, lab);
        g_hash_table_insert(v->fingerprints, cases->pdata[i], f);
        v->shared = v->shared ? v->shared : tr_setup_fingerprint(&s, lab);
        add_files(v->shared, f);
        /* A build that comes before the sweep's first run of this case is to be noticed too. */
        TR_EACH_PAIR (file, f->paths)
            if (!tr_pairs_get(f->parts[TR_PART_DATA], file->name))
                tr_file_expect(lab->hashes, file->text, tr_fingerprint_file(f, file->name));
    }
    return g_steal_pointer(&v);
}

void tr_versions_free(tr_versions *v)
{
    g_hash_table_unref(v->fingerprints);
    g_clear_pointer(&v->shared, tr_fingerprint_free);
    g_free(v);
}

/* A shell's loop may set a variable for each case, as in `OMP_NUM_THREADS=$n treering run -p n=$n`.
 */
static bool follows_parameter(const tr_case *c, const char *variable)
{
    TR_EACH_PAIR (parameter, c->parameters)
        if (g_strcmp0(g_getenv(variable), parameter->text) == 0)
            return true;
    return false;
}

/* A file that only one side names may be an output, which does not always exist. */
static void compare_fingerprints(const tr_versions *v, const tr_case *c, tr_fingerprint *old,
                                 tr_notes *changes)
{
    const tr_fingerprint *now = c ? g_hash_table_lookup(v->fingerprints, c) : v->shared;
    TR_EACH_PAIR (variable, now->parts[TR_PART_VARIABLES])
        if (!c && follows_parameter(v->first, variable->name))
            tr_pairs_set(old->parts[TR_PART_VARIABLES], variable->name, variable->text);
    if (c)
        tr_fingerprint_compare(old, now, TR_PART_CASE, true, changes);
    tr_fingerprint_compare(old, now, TR_PART_CODE, false, changes);
    tr_fingerprint_compare(old, now, TR_PART_LIBRARIES, c && changes->len == 0, changes);
    tr_fingerprint_compare(old, now, TR_PART_DATA, false, changes);
    tr_fingerprint_compare(old, now, TR_PART_VARIABLES, true, changes);
    tr_fingerprint_compare(old, now, TR_PART_OPTIONS, true, changes);
}

/* The records of release 0.1.0 have no fingerprint, and are compared by what they do hold. */

static bool has_word(const tr_json *record, const char *word)
{
    const tr_json *command = tr_json_get(record, "command", TR_JSON_ARRAY);
    if (command)
        TR_JSON_EACH (item, command)
            if (item->type == TR_JSON_STRING && strcmp(item->string, word) == 0)
                return true;
    return false;
}

static void compare_program(const tr_trial_setup *s, const tr_json *record, tr_notes *changes)
{
    const tr_json *build = tr_json_get(record, "build", TR_JSON_OBJECT);
    const char *hash = tr_json_string_in(build, "program_sha256");
    g_autofree char *name = g_path_get_basename(s->program->path);
    if (hash && g_strcmp0(tr_json_string_in(build, "program"), name) == 0 &&
        has_word(record, s->program_word) && g_strcmp0(hash, s->program->sha256) != 0)
        tr_note(changes, "%s", s->program_word + (g_str_has_prefix(s->program_word, "./") ? 2 : 0));
}

static bool is_same_deck(const GArray *deck, const tr_json *input)
{
    bool is_same = !input || input->items.count == deck->len;
    TR_EACH_PAIR (setting, deck) {
        const char *text = tr_json_string_in(input, setting->name);
        is_same &=
            text ? strcmp(text, setting->text) == 0
                 : tr_json_number_in(input, setting->name) == g_ascii_strtod(setting->text, NULL);
    }
    return is_same;
}

static bool has_same_figures(const GArray *figures, const tr_json *stored)
{
    if (!stored || stored->items.count != figures->len)
        return !stored;
    const tr_figure *figure = (const tr_figure *)figures->data;
    TR_JSON_EACH (item, stored)
        if (g_strcmp0(tr_json_string_in(item, "name"), (figure++)->name) != 0)
            return false;
    return true;
}

/* A job's variables are not those of the node that submits it, and pinning has set two. */
static void compare_variables(const tr_trial_setup *s, const tr_fingerprint *now,
                              const tr_json *record, tr_notes *changes)
{
    const tr_json *stored = tr_json_get(record, "environment", TR_JSON_OBJECT);
    if (!stored || tr_json_string_in(tr_json_get(record, "job", TR_JSON_OBJECT), "job_id"))
        return;
    TR_EACH_PAIR (variable, now->parts[TR_PART_VARIABLES])
        if (g_strcmp0(tr_json_string_in(stored, variable->name), g_getenv(variable->name)) != 0)
            tr_note(changes, "the variable %s", variable->name);
    TR_JSON_EACH (key, stored) {
        bool is_pinnings = s->c->threads > 0 && (strcmp(key->string, "OMP_PLACES") == 0 ||
                                                 strcmp(key->string, "OMP_PROC_BIND") == 0);
        if (!is_pinnings && !tr_setup_getenv(s, key->string))
            tr_note(changes, "the variable %s", key->string);
    }
}

static void compare_without_fingerprint(const tr_versions *v, const tr_case *c,
                                        const tr_json *record, tr_notes *changes)
{
    g_auto(tr_trial_setup) s = {0};
    if (!tr_set_up(&s, v->lab, c ? c : v->first, 0, NULL))
        return;
    compare_program(&s, record, changes);
    if (!c)
        return;
    const tr_benchmark *b = c->benchmark;
    g_autofree char *key = tr_record_key(c, false);
    if (g_strcmp0(tr_json_string_in(record, "key"), key) != 0)
        tr_note(changes, "the command, --env or --probe");
    if (!is_same_deck(s.deck, tr_json_get(record, "input", TR_JSON_OBJECT)))
        tr_note(changes, "%s", b->inputs->len == 1 ? (char *)b->inputs->pdata[0] : "--input");
    if (!has_same_figures(b->figures, tr_json_get(record, "figures", TR_JSON_ARRAY)))
        tr_note(changes, "--figure");
    if (g_strcmp0(tr_json_string_in(record, "scaling"), b->scaling) != 0)
        tr_note(changes, "--scaling");
    compare_variables(&s, g_hash_table_lookup(v->fingerprints, c), record, changes);
}

void tr_find_changes(const tr_versions *v, const tr_case *c, const tr_json *record,
                     tr_notes *changes)
{
    g_autoptr(tr_fingerprint) old =
        tr_fingerprint_read(tr_json_get(record, "fingerprint", TR_JSON_OBJECT));
    if (old)
        compare_fingerprints(v, c, old, changes);
    else
        compare_without_fingerprint(v, c, record, changes);
}
