/* As much of Python's marshal format as a profile needs: dicts, tuples, numbers and strings. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef enum {
    TR_PY_NONE,
    TR_PY_NUMBER,
    TR_PY_STRING,
    TR_PY_TUPLE,
    TR_PY_DICT,
    TR_PY_REFERENCE
} tr_py_type;

/** Objects lie in one array, in the order of the file. A dict holds a key, its value, a key... */
typedef struct tr_py {
    tr_py_type type;
    uint32_t count; /* of a tuple's items, or of a dict's keys and values */
    union {
        double number;
        tr_str string; /* borrowed from the file */
        uint32_t span; /* objects from a container to its last descendant */
        uint32_t back; /* from a reference to its object */
    };
} tr_py;

/** A new array of tr_py, whose first is the file's object. */
GArray *tr_unmarshal(tr_str file, GError **error);

static inline const tr_py *tr_py_next(const tr_py *object)
{
    return object + (object->type == TR_PY_TUPLE || object->type == TR_PY_DICT ? object->span : 1);
}

static inline const tr_py *tr_py_follow(const tr_py *object)
{
    return object->type == TR_PY_REFERENCE ? object - object->back : object;
}
