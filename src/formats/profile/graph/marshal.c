#include "formats/profile/graph/marshal.h"

#include <math.h>

#include "base/bounds.h"
#include "base/bytes.h"
#include "base/number.h"

enum { REMEMBERED = 0x80 };

typedef struct {
    tr_str rest;
    bool cut_off;
    GArray *objects;
    GArray *remembered, *interned; /* places in `objects`, for Python 3's and 2's references */
} parser;

/* Past the end, bytes read as zeros, and the parser remembers that it was cut off. */
static tr_str take_bytes(parser *p, uint64_t size)
{
    p->cut_off |= size > p->rest.size;
    tr_str bytes = {p->rest.at, p->cut_off ? 0 : size};
    p->rest = (tr_str){p->rest.at + bytes.size, p->rest.size - bytes.size};
    return bytes;
}

static int64_t take_integer(parser *p, size_t size)
{
    tr_str bytes = take_bytes(p, size);
    return p->cut_off ? 0
           : size < 4 ? (int64_t)tr_unsigned_at(bytes.at, size, false)
                      : tr_signed_at(bytes.at, size, false);
}

static double take_long(parser *p)
{
    int64_t digits = take_integer(p, 4);
    double value = 0;
    for (int64_t i = 0; i < ABS(digits) && !p->cut_off; i++)
        value += ldexp((double)take_integer(p, 2), 15 * (int)MIN(i, 100));
    return digits < 0 ? -value : value;
}

static double take_number(parser *p, int code)
{
    double value = NAN;
    if (code == 'l')
        return take_long(p);
    if (code == 'i' || code == 'I')
        return (double)take_integer(p, code == 'i' ? 4 : 8);
    tr_str bytes = take_bytes(p, code == 'g' ? 8 : (uint64_t)take_integer(p, 1));
    return code == 'g' && !p->cut_off       ? tr_double_at(bytes.at, false)
           : tr_parse_number(bytes, &value) ? value
                                            : NAN;
}

static bool take_object(parser *p, int code, tr_py *object)
{
    guint place = p->objects->len;
    if (code && strchr("iIlgf", code)) {
        *object = (tr_py){.type = TR_PY_NUMBER, .number = take_number(p, code)};
    } else if (code && strchr("zZaAust", code)) {
        *object = (tr_py){
            .type = TR_PY_STRING,
            .string = take_bytes(p, (uint64_t)take_integer(p, code == 'z' || code == 'Z' ? 1 : 4))};
        if (code == 't')
            g_array_append_val(p->interned, place);
    } else if (code == '(' || code == ')') {
        *object =
            (tr_py){.type = TR_PY_TUPLE, .count = (uint32_t)take_integer(p, code == '(' ? 4 : 1)};
    } else if (code == 'r' || code == 'R') {
        const GArray *table = code == 'r' ? p->remembered : p->interned;
        uint64_t index = (uint64_t)take_integer(p, 4);
        if (index >= table->len)
            return false;
        *object =
            (tr_py){.type = TR_PY_REFERENCE, .back = place - g_array_index(table, guint, index)};
    } else {
        *object = (tr_py){.type = code == '{' ? TR_PY_DICT : TR_PY_NONE};
        return code && strchr("{NTF", code);
    }
    return true;
}

typedef struct {
    guint place;
    uint32_t items;
} open_container;

GArray *tr_unmarshal(tr_str file, GError **error)
{
    g_autoptr(GArray) objects = g_array_new(false, false, sizeof(tr_py));
    g_autoptr(GArray) remembered = g_array_new(false, false, sizeof(guint)),
                      interned = g_array_new(false, false, sizeof(guint));
    parser p = {.rest = file, .objects = objects, .remembered = remembered, .interned = interned};
    open_container stack[TR_MAX_NESTING];
    size_t depth = 0;
    do {
        open_container *top = depth > 0 ? &stack[depth - 1] : NULL;
        tr_py object, *holder = top ? &g_array_index(objects, tr_py, top->place) : NULL;
        if (holder && (holder->type == TR_PY_DICT ? top->items % 2 == 0 && tr_str_skip(&p.rest, "0")
                                                  : top->items == holder->count)) {
            holder->count = top->items;
            holder->span = objects->len - top->place;
            depth--;
            continue;
        }
        size_t offset = file.size - p.rest.size;
        int code = (int)take_integer(&p, 1);
        bool known = take_object(&p, code & ~REMEMBERED, &object);
        if (p.cut_off || !known || depth == TR_MAX_NESTING || objects->len == TR_MAX_TABLE_CELLS) {
            g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "the object at byte %zu is %s", offset,
                        p.cut_off ? "cut off"
                        : known   ? "past the limits"
                                  : "corrupt");
            return NULL;
        }
        if ((code & REMEMBERED) && object.type != TR_PY_REFERENCE)
            g_array_append_val(remembered, objects->len);
        if (top)
            top->items++;
        if (object.type == TR_PY_TUPLE || object.type == TR_PY_DICT)
            stack[depth++] = (open_container){.place = objects->len};
        g_array_append_val(objects, object);
    } while (depth > 0);
    return g_steal_pointer(&objects);
}
