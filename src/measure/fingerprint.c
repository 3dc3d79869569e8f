#include "measure/fingerprint.h"

#include "base/secrets.h"

enum { HASH_DIGITS = 16 };

static const struct {
    const char *key, *noun;
} PARTS[TR_PARTS] = {{"code", ""},    {"libraries", ""},
                     {"data", ""},    {"variables", "the variable "},
                     {"options", ""}, {"case", ""}};

static tr_fingerprint *new_fingerprint(void)
{
    tr_fingerprint *f = g_new(tr_fingerprint, 1);
    for (size_t part = 0; part < TR_PARTS; part++)
        f->parts[part] = tr_pairs_new();
    f->paths = tr_pairs_new();
    return f;
}

void tr_fingerprint_free(tr_fingerprint *f)
{
    for (size_t part = 0; part < TR_PARTS; part++)
        g_array_unref(f->parts[part]);
    g_array_unref(f->paths);
    g_free(f);
}

/* Nothing is added for a `text` of NULL. */
static void add(tr_fingerprint *f, tr_fingerprint_part part, const char *name, const char *text)
{
    if (!text)
        return;
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1),
                    *valid = g_utf8_make_valid(name, -1); /* as it comes back from JSON */
    hash[HASH_DIGITS] = '\0';
    tr_pairs_set(f->parts[part], valid, hash);
}

/* The texts may hold parameters. {output} stays as it is, since it differs from run to run. */
static void add_texts(tr_fingerprint *f, const tr_case *c, const char *name, char *const *texts,
                      size_t count)
{
    g_auto(GStrv) filled = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        filled[i] = tr_case_fill(c, texts[i], "{output}", NULL);
    g_autoptr(tr_secrets) known = count > 0 ? tr_secrets_here() : NULL;
    g_auto(GStrv) clean = tr_redact_words(known, (const char *const *)filled);
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **text = clean; *text; text++)
        g_string_append_printf(all, "%zu:%s", strlen(*text), *text);
    add(f, TR_PART_CASE, name, count > 0 ? all->str : NULL);
}

static void add_options(tr_fingerprint *f, const tr_benchmark *b)
{
    add(f, TR_PART_OPTIONS, "--count", b->counts ? b->counter : NULL);
    add(f, TR_PART_OPTIONS, "--probe", b->probe ? "yes" : NULL);
    add(f, TR_PART_OPTIONS, "--trace", b->traces ? "yes" : NULL);
    add(f, TR_PART_OPTIONS, "--no-pin", b->pin ? NULL : "yes");
    add(f, TR_PART_OPTIONS, "--scaling", b->scaling);
    TR_EACH_PAIR (variable, b->probe_variables)
        add(f, TR_PART_OPTIONS,
            g_str_equal(variable->name, TR_SAMPLE_VARIABLE) ? "--sample" : variable->name,
            variable->text);
    for (size_t i = 0; i < b->figures->len; i++) {
        const tr_figure *figure = &g_array_index(b->figures, tr_figure, i);
        g_autofree char *name = g_strconcat("--figure ", figure->name, NULL),
                        *text = g_strdup_printf("%s\n%d\n%s", figure->unit, figure->better,
                                                g_regex_get_pattern(figure->pattern));
        add(f, TR_PART_OPTIONS, name, text);
    }
}

tr_fingerprint *tr_fingerprint_of_settings(const tr_case *c)
{
    const tr_benchmark *b = c->benchmark;
    tr_fingerprint *f = new_fingerprint();
    add_options(f, b);
    add_texts(f, c, "the command", b->command, g_strv_length(b->command));
    add_texts(f, c, "--launcher", b->launcher, b->launcher ? g_strv_length(b->launcher) : 0);
    add_texts(f, c, "--input", (char **)b->inputs->pdata, b->inputs->len);
    add_texts(f, c, "--profile", (char **)b->profiles->pdata, b->profiles->len);
    add_texts(f, c, "--cmake-cache", &b->cmake_cache, b->cmake_cache != NULL);
    TR_EACH_PAIR (variable, b->variables) {
        g_autofree char *name = g_strconcat("--env ", variable->name, NULL),
                        *value = tr_case_fill(c, variable->text, "{output}", NULL),
                        *clean = tr_redact_setting(NULL, variable->name, value);
        add(f, TR_PART_CASE, name, clean);
    }
    TR_EACH_PAIR (formula, b->derived) { /* the other parameters are in the case's name */
        g_autofree char *name = g_strconcat("--derive ", formula->name, NULL);
        add(f, TR_PART_CASE, name, tr_pairs_get(c->parameters, formula->name));
    }
    return f;
}

void tr_fingerprint_add_file(tr_fingerprint *f, tr_fingerprint_part part, const char *name,
                             const char *path, const char *hash)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    add(f, part, valid, hash);
    tr_pairs_set(f->paths, valid, path);
}

void tr_fingerprint_remove_file(tr_fingerprint *f, const char *name)
{
    for (size_t part = TR_PART_CODE; part <= TR_PART_DATA; part++)
        tr_pairs_remove(f->parts[part], name);
}

const char *tr_fingerprint_file(const tr_fingerprint *f, const char *name)
{
    const char *hash = NULL;
    for (size_t part = TR_PART_CODE; !hash && part <= TR_PART_DATA; part++)
        hash = tr_pairs_get(f->parts[part], name);
    return hash;
}

/* Each job gets other GPUs from the batch system, so there only their number counts. */
void tr_fingerprint_add_variable(tr_fingerprint *f, const char *name, const char *value)
{
    g_autoptr(GString) commas = g_string_new(NULL);
    for (const char *c = strchr(value, ','); c; c = strchr(c + 1, ','))
        g_string_append_c(commas, ',');
    bool is_allotted = g_str_has_suffix(name, "_VISIBLE_DEVICES") && g_getenv("SLURM_JOB_ID");
    g_autofree char *clean = tr_redact_setting(NULL, name, value);
    add(f, TR_PART_VARIABLES, name, is_allotted ? commas->str : clean);
}

void tr_fingerprint_compare(const tr_fingerprint *old, const tr_fingerprint *now,
                            tr_fingerprint_part part, bool is_complete, tr_notes *changes)
{
    const GArray *sides[] = {now->parts[part], old->parts[part]};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++)
        TR_EACH_PAIR (item, sides[side]) {
            const char *other = tr_pairs_get(sides[1 - side], item->name);
            if (other ? strcmp(other, item->text) != 0 : is_complete)
                tr_note(changes, "%s%s", PARTS[part].noun, item->name);
        }
}

void tr_fingerprint_write(const tr_fingerprint *f, tr_json_writer *w, const char *key)
{
    tr_json_open(w, key, '{');
    for (size_t part = 0; part < TR_PARTS; part++) {
        tr_json_open_flat(w, PARTS[part].key, '[');
        TR_EACH_PAIR (item, f->parts[part]) {
            g_autofree char *line = g_strconcat(item->text, " ", item->name, NULL);
            tr_json_put_text(w, NULL, line);
        }
        tr_json_close(w, ']');
    }
    tr_json_close(w, '}');
}

tr_fingerprint *tr_fingerprint_read(const tr_json *object)
{
    tr_fingerprint *f = object ? new_fingerprint() : NULL;
    for (size_t part = 0; f && part < TR_PARTS; part++) {
        const tr_json *items = tr_json_get(object, PARTS[part].key, TR_JSON_ARRAY);
        if (!items)
            continue;
        TR_JSON_EACH (item, items) {
            g_auto(GStrv) fields =
                g_strsplit(item->type == TR_JSON_STRING ? item->string : "", " ", 2);
            if (fields[0] && fields[1])
                tr_pairs_set(f->parts[part], fields[1], fields[0]);
        }
    }
    return f;
}
