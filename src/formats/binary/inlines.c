/* libdw's own searches need .debug_aranges, which clang leaves out, and go through a whole unit for
 * each address. So the units and their functions are indexed here, each unit when it is first hit.
 */
#if TR_HAVE_LIBDW
#include "formats/binary/inlines.h"

#include <dwarf.h>
#include <stdlib.h>

#include "formats/binary/names.h"
#include "formats/binary/spans.h"

enum { MAX_NESTING = 200 };

typedef struct {
    Dwarf_Die die;
    Dwarf_Die contents; /* the same, unless they are in a .dwo file */
    GArray *functions;  /* of function_span; NULL until it is needed */
} unit;

typedef struct {
    tr_span span;
    size_t unit;
} unit_span;

typedef struct {
    tr_span span;
    Dwarf_Die die;
} function_span;

struct tr_inlines {
    uint64_t bias;
    GArray *units, *unit_spans;
    GHashTable
        *names; /* of inlined functions, by where their declaration is; "" to leave one out */
};

tr_inlines *tr_inlines_new(Dwarf *dwarf, uint64_t bias)
{
    tr_inlines *inlines = g_new(tr_inlines, 1);
    *inlines =
        (tr_inlines){bias, g_array_new(false, false, sizeof(unit)),
                     g_array_new(false, false, sizeof(unit_span)), g_hash_table_new(NULL, NULL)};
    unit next = {0};
    uint8_t type = 0;
    for (Dwarf_CU *at = NULL;
         dwarf && dwarf_get_units(dwarf, at, &at, NULL, &type, &next.die, &next.contents) == 0;) {
        if (type != DW_UT_skeleton || !next.contents.addr)
            next.contents = next.die;
        unit_span range = {.unit = inlines->units->len};
        Dwarf_Addr base = 0;
        for (ptrdiff_t place = 0; (place = dwarf_ranges(&next.die, place, &base, &range.span.start,
                                                        &range.span.end)) > 0;)
            if (range.span.start > 0) /* 0 is where the linker puts code that it discards */
                g_array_append_val(inlines->unit_spans, range);
        g_array_append_val(inlines->units, next);
    }
    g_array_sort(inlines->unit_spans, tr_span_compare);
    return inlines;
}

void tr_inlines_free(tr_inlines *inlines)
{
    for (size_t i = 0; i < inlines->units->len; i++)
        g_clear_pointer(&g_array_index(inlines->units, unit, i).functions, g_array_unref);
    g_array_unref(inlines->units);
    g_array_unref(inlines->unit_spans);
    g_hash_table_unref(inlines->names);
    g_free(inlines);
}

/* Functions are found in namespaces, modules, classes, and other functions and their blocks. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_NESTING deep
static void index_functions(Dwarf_Die *parent, int depth, GArray *functions)
{
    function_span f;
    Dwarf_Addr base = 0;
    for (int status = depth < MAX_NESTING ? dwarf_child(parent, &f.die) : 1; status == 0;
         status = dwarf_siblingof(&f.die, &f.die)) {
        int tag = dwarf_tag(&f.die);
        for (ptrdiff_t place = 0;
             tag == DW_TAG_subprogram &&
             (place = dwarf_ranges(&f.die, place, &base, &f.span.start, &f.span.end)) > 0;)
            g_array_append_val(functions, f);
        if (tag != DW_TAG_inlined_subroutine && !dwarf_hasattr(&f.die, DW_AT_declaration))
            index_functions(&f.die, depth + 1, functions);
    }
}

/* Moves `die` to the next inlined call inside it that holds the address. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_NESTING deep
static bool descend(Dwarf_Die *die, uint64_t address, int depth)
{
    Dwarf_Die child;
    for (int status = depth < MAX_NESTING ? dwarf_child(die, &child) : 1; status == 0;
         status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        Dwarf_Die found = child;
        if (tag == DW_TAG_inlined_subroutine
                ? dwarf_haspc(&child, address) > 0
                : tag == DW_TAG_lexical_block && descend(&found, address, depth + 1)) {
            *die = found;
            return true;
        }
    }
    return false;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
    return number;
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int step = 0; step < MAX_NESTING && (dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
                                              dwarf_attr(&die, DW_AT_specification, &link));
         step++)
        dwarf_formref_die(&link, &die);
    return die;
}

/* For a function that has no symbol of its own, as tr_function_name would give it. */
static char *qualified_name(Dwarf_Die *declaration)
{
    Dwarf_Die *scopes = NULL;
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = dwarf_getscopes_die(declaration, &scopes) - 1; i-- > 0;) {
        int tag = dwarf_tag(&scopes[i]);
        const char *part = text_of(&scopes[i], DW_AT_name);
        if (!part && (tag == DW_TAG_structure_type || tag == DW_TAG_class_type))
            part = "{lambda}";
        if (part)
            g_string_append(g_string_append(name, name->len > 0 ? "::" : ""), part);
    }
    free(scopes);
    return tr_function_name_abridged(name->str);
}

static bool is_systems(const char *file)
{
    return file && (g_str_has_prefix(file, "/usr/include/") || strstr(file, "/include/c++/") ||
                    strstr(file, "/lib/gcc/") || strstr(file, "/lib/clang/"));
}

static const char *name_of(tr_inlines *inlines, Dwarf_Die *call, bool has_scopes)
{
    Dwarf_Die declaration = declaration_of(*call);
    const char *known = g_hash_table_lookup(inlines->names, declaration.addr);
    if (known)
        return known;
    const char *symbol = text_of(call, DW_AT_linkage_name), *plain = text_of(call, DW_AT_name);
    g_autofree char *name = is_systems(dwarf_decl_file(call))                    ? g_strdup("")
                            : dwarf_hasattr(&declaration, DW_AT_main_subprogram) ? g_strdup("main")
                            : symbol                  ? tr_function_name(symbol)
                            : !plain || *plain == '.' ? g_strdup("")
                            : has_scopes              ? qualified_name(&declaration)
                                                      : tr_function_name(plain);
    g_hash_table_insert(inlines->names, declaration.addr, (void *)g_intern_string(name));
    return g_intern_string(name);
}

static void set_line(GArray *frames, unit *u, const char *file, int line)
{
    const char *folder = text_of(&u->die, DW_AT_comp_dir);
    g_autofree char *path = file && folder && g_path_is_absolute(folder)
                                ? g_canonicalize_filename(file, folder)
                                : g_strdup(file);
    tr_frame *frame = &g_array_index(frames, tr_frame, frames->len - 1);
    frame->file = line > 0 ? g_intern_string(path) : NULL;
    frame->line = line;
}

static void set_line_of_call(GArray *frames, unit *u, Dwarf_Die *call)
{
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(&u->contents, &files, NULL);
    set_line(frames, u, dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL),
             (int)number_of(call, DW_AT_call_line));
}

void tr_inlines_add_frames(tr_inlines *inlines, uint64_t address, GArray *frames)
{
    address -= inlines->bias;
    const unit_span *range = tr_span_find(inlines->unit_spans, address);
    if (!range)
        return;
    unit *u = &g_array_index(inlines->units, unit, range->unit);
    if (!u->functions) {
        u->functions = g_array_new(false, false, sizeof(function_span));
        index_functions(&u->contents, 0, u->functions);
        g_array_sort(u->functions, tr_span_compare);
    }
    const function_span *function = tr_span_find(u->functions, address);
    int language = dwarf_srclang(&u->contents);
    bool is_c = language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
    bool is_left_out = false; /* the code so far is in a function that counts for its caller */
    Dwarf_Die call = function ? function->die : u->die;
    while (function && descend(&call, address, 0)) {
        if (!is_left_out)
            set_line_of_call(frames, u, &call);
        const char *name = name_of(inlines, &call, !is_c);
        if (*name)
            g_array_append_vals(frames, &(tr_frame){name}, 1);
        is_left_out = !*name && is_systems(dwarf_decl_file(&call));
    }
    Dwarf_Line *line = dwarf_getsrc_die(&u->die, address);
    int number = 0;
    if (!is_left_out && line && dwarf_lineno(line, &number) == 0)
        set_line(frames, u, dwarf_linesrc(line, NULL, NULL), number);
}
#endif
