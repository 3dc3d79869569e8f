#include "api/api.h"
#include "base/forks.h"
#include "base/text.h"

const char *tr_version(void)
{
    return TR_VERSION;
}

tr_status api_report(const GError *error, tr_error *err)
{
    g_autofree char *line = tr_text_printable(error->message);
    if (err)
        g_strlcpy(err->message, line, sizeof err->message);
    return g_error_matches(error, TR_ERROR, TR_ERROR_USAGE) ? TR_BAD_REQUEST : TR_BAD_INPUT;
}

api_call api_begin(tr_context *context)
{
    tr_call_begins();
    api_call call = {tr_context_enter(context)};
    if (context)
        g_ptr_array_set_size(context->notes, 0);
    if (tr_is_cancelled())
        g_set_error_literal(&call.error, TR_ERROR, TR_ERROR_USAGE, "cancelled");
    return call;
}

/* A call that was cancelled counts as such even if it came to an end: under --skip-bad it may have
 * left out the files that it did not get to. */
tr_status api_end(api_call *call, tr_error *err)
{
    g_autoptr(GError) error = g_steal_pointer(&call->error);
    bool is_cancelled = tr_is_cancelled();
    tr_context_enter(call->outer);
    tr_call_ends();
    if (!is_cancelled)
        return error ? api_report(error, err) : TR_OK;
    if (err)
        g_strlcpy(err->message, "cancelled", sizeof err->message);
    return TR_CANCELLED;
}

bool api_copy_options(void *own, size_t own_size, const void *given, GError **error)
{
    memset(own, 0, own_size);
    if (!given)
        return true;
    size_t size = *(const size_t *)given;
    if (size < sizeof size)
        return tr_fail(error, TR_ERROR_USAGE,
                       "set the options' `size` to the size of their struct");
    for (size_t i = own_size; i < size; i++)
        if (((const char *)given)[i])
            return tr_fail(error, TR_ERROR_USAGE,
                           "the options need a later treering than " TR_VERSION);
    memcpy(own, given, MIN(size, own_size));
    return true;
}
