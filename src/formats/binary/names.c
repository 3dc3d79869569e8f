#include "formats/binary/names.h"

#include <stdlib.h>

#include "base/regex.h"
#include "base/str.h"

/* From the C++ library, whose header C cannot include. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

enum { LONGEST_WITH_ARGUMENTS = 120 };

/* The size of "operator<<", "operator()" or "operator double" at `at`, or 0. */
static size_t operator_size(const char *at, const char *start)
{
    const char *end = at + strlen("operator");
    if (!g_str_has_prefix(at, "operator") || (at > start && !strchr(": ", at[-1])) ||
        g_ascii_isalnum(*end) || *end == '_')
        return 0;
    if (g_str_has_prefix(end, "()") || g_str_has_prefix(end, "[]"))
        return (size_t)(end + 2 - at);
    end += *end == ' ' ? strcspn(end, "(") : strspn(end, "<>=+-*/%^&|~!,");
    return (size_t)(end - at) + g_str_has_prefix(end, " <");
}

/* What follows the bracket that matches the one at `at`. */
static const char *past_brackets(const char *at)
{
    const char *start = at;
    for (int depth = 0; *at;) {
        size_t size = operator_size(at, start);
        bool is_arrow = *at == '>' && at[-1] == '-';
        depth += size > 0 || is_arrow ? 0 : !!strchr("<({[", *at) - !!strchr(">)}]", *at);
        at += MAX(size, 1);
        if (depth <= 0)
            break;
    }
    return at;
}

static const char *past_qualifiers(const char *at)
{
    static const char *const QUALIFIERS[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++)
        if (g_str_has_prefix(at, QUALIFIERS[i]) && strchr(" :", at[strlen(QUALIFIERS[i])]))
            at += strlen(QUALIFIERS[i]);
    return at;
}

/* "void ns::f<int>(int)::{lambda(int)#1}::operator()(int) const" has the name
 * "ns::f<int>::{lambda}::operator()". */
static char *without_signature(const char *demangled)
{
    static const char ANONYMOUS[] = "(anonymous namespace)::";
    GString *name = g_string_new(NULL);
    for (const char *at = demangled, *next = NULL; *at; at = next) {
        size_t size = operator_size(at, demangled);
        next = size > 0 ? at + size : strchr("<({[", *at) ? past_brackets(at) : at + 1;
        if (g_str_has_prefix(at, ANONYMOUS))
            next = at + strlen(ANONYMOUS);
        else if (*at == '(')
            next = past_qualifiers(next);
        else if (g_str_has_prefix(at, "{lambda"))
            g_string_append(name, "{lambda}");
        else if (*at == ' ') /* after a return type, or "virtual thunk to" */
            g_string_truncate(name, 0);
        else if (*at != '[') /* an ABI tag */
            g_string_append_len(name, at, next - at);
    }
    return g_string_free(name, false);
}

char *tr_function_name_abridged(const char *name)
{
    if (strlen(name) <= LONGEST_WITH_ARGUMENTS)
        return g_strdup(name);
    GString *abridged = g_string_new(NULL);
    for (const char *at = name, *next = NULL; *at; at = next) {
        size_t size = operator_size(at, name);
        next = *at == '<' ? past_brackets(at) : at + MAX(size, 1);
        if (*at == '<')
            g_string_append(abridged, "<...>");
        else
            g_string_append_len(abridged, at, next - at);
    }
    return g_string_free(abridged, false);
}

static char *cpp_name(const char *symbol)
{
    char *demangled = __cxa_demangle(symbol, NULL, NULL, NULL);
    g_autofree char *name = demangled ? without_signature(demangled) : g_strdup(symbol);
    free(demangled);
    return tr_function_name_abridged(name);
}

/* NULL if the symbol is none of Fortran's. */
static char *fortran_name(const char *symbol)
{
    static const char *const PATTERN = "^(?|__([a-z]\\w*?)_MOD_(\\w+)"  /* GNU */
                                       "|([a-z][a-z0-9_]*?)_mp_(\\w+)_" /* Intel */
                                       "|_QM([a-z0-9_]+)P([a-z0-9_]+)"  /* LLVM */
                                       "|()([a-z][a-z0-9_]*?[a-z0-9]|[a-z])_)$";
    static GRegex *regex;
    if (g_str_equal(symbol, "MAIN__") || g_str_equal(symbol, "_QQmain"))
        return g_strdup("main");
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(tr_regex_once(&regex, PATTERN, 0), symbol, 0, &match))
        return NULL;
    g_autofree char *module = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    return g_strconcat(module, *module ? "::" : "", name, NULL);
}

/* No language allows a dot in a name, so that is where compilers add theirs: .isra.0, .cold,
 * ._omp_fn.0. A version follows an at sign. */
char *tr_function_name(const char *symbol)
{
    g_autofree char *stem = g_strndup(symbol, strcspn(symbol, ".@"));
    if (g_str_has_prefix(stem, "_Z"))
        return cpp_name(stem);
    char *fortran = fortran_name(stem);
    return fortran ? fortran : g_steal_pointer(&stem);
}
