#include "base/ci.h"

#include "base/json.h"

const char *tr_first_variable(const char *const *names)
{
    for (; *names; names++) {
        const char *value = g_getenv(*names);
        if (value && *value)
            return value;
    }
    return NULL;
}

static int as_request(double number)
{
    return number >= 1 && number <= G_MAXINT ? (int)number : 0;
}

static int number_after(const char *prefix, const char *variable)
{
    const char *value = tr_variable(variable);
    return value && g_str_has_prefix(value, prefix)
               ? as_request((double)g_ascii_strtoll(value + strlen(prefix), NULL, 10))
               : 0;
}

static tr_stream *open_event(void)
{
    const char *path = tr_variable("GITHUB_EVENT_PATH");
    return path ? tr_stream_open(path, NULL, NULL) : NULL;
}

static const tr_json *part_of(const tr_json_doc *event, const char *key)
{
    return event ? tr_json_get(tr_json_root(event), key, TR_JSON_OBJECT) : NULL;
}

int tr_ci_pull_request(void)
{
    g_autoptr(tr_stream) in = open_event();
    g_autoptr(tr_json_doc) event = tr_json_read(in, NULL);
    int number = as_request(tr_json_number_in(part_of(event, "pull_request"), "number"));
    number = number > 0 ? number : number_after("refs/pull/", "GITHUB_REF");
    return number > 0 ? number : number_after("", "CI_EXTERNAL_PULL_REQUEST_IID");
}

int tr_ci_merge_request(void)
{
    return number_after("", "CI_MERGE_REQUEST_IID");
}

char *tr_ci_event_commit(void)
{
    g_autoptr(tr_stream) in = open_event();
    g_autoptr(tr_json_doc) event = tr_json_read(in, NULL);
    const char *head = tr_json_string_in(
        tr_json_get(part_of(event, "pull_request"), "head", TR_JSON_OBJECT), "sha");
    return g_strdup(head ? head : tr_json_string_in(part_of(event, "workflow_run"), "head_sha"));
}
