/* The wire format of Protocol Buffers: a message is a series of numbered fields. */
#pragma once

#include "base/str.h"

typedef struct {
    uint64_t number;
    uint64_t value; /* of an integer */
    tr_str bytes;   /* of a text, a message or packed integers; no `at` for an integer */
} tr_proto_field;

static inline bool tr_proto_take_varint(tr_str *rest, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(rest->size, 10); i++) {
        *value |= (uint64_t)(rest->at[i] & 0x7F) << (7 * i);
        if (!(rest->at[i] & 0x80)) {
            *rest = (tr_str){rest->at + i + 1, rest->size - i - 1};
            return true;
        }
    }
    return false;
}

/** False at the end of the message, and at damage, which leaves `rest` as it was. */
static inline bool tr_proto_take_field(tr_str *rest, tr_proto_field *field)
{
    enum { VARINT = 0, FIXED_64 = 1, SIZED = 2, FIXED_32 = 5 };
    tr_str after = *rest;
    uint64_t key = 0;
    if (!tr_proto_take_varint(&after, &key))
        return false;
    uint64_t type = key & 7, size = type == FIXED_64 ? 8 : 4;
    *field = (tr_proto_field){key >> 3};
    if (type == VARINT || type == SIZED) {
        if (!tr_proto_take_varint(&after, &field->value))
            return false;
        size = type == SIZED ? field->value : 0;
    } else if (type != FIXED_64 && type != FIXED_32) {
        return false;
    }
    if (size > after.size || field->number == 0)
        return false;
    field->bytes = type == VARINT ? (tr_str){0} : (tr_str){after.at, size};
    *rest = (tr_str){after.at + size, after.size - size};
    return true;
}

/** The integer in a message's field, which is 0 if that is absent. */
static inline uint64_t tr_proto_integer(tr_str message, uint64_t number)
{
    uint64_t value = 0;
    for (tr_proto_field field; tr_proto_take_field(&message, &field);)
        value = field.number == number && !field.bytes.at ? field.value : value;
    return value;
}

/** Sets an array of uint64_t to a repeated field's integers, packed or not. */
static inline void tr_proto_integers(tr_str message, uint64_t number, GArray *values)
{
    g_array_set_size(values, 0);
    for (tr_proto_field field; tr_proto_take_field(&message, &field);) {
        if (field.number == number && !field.bytes.at)
            g_array_append_val(values, field.value);
        while (field.number == number && tr_proto_take_varint(&field.bytes, &field.value))
            g_array_append_val(values, field.value);
    }
}
