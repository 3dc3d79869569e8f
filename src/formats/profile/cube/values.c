#include "formats/profile/cube/values.h"

#include <float.h>
#include <inttypes.h>
#include <zlib.h>

#include "base/bytes.h"

static const tr_cube_type TYPES[] = {
    {"DOUBLE|FLOAT", TR_CUBE_REAL, 8},
    {"MINDOUBLE", TR_CUBE_REAL, 8, .combine = TR_COMBINE_MIN},
    {"MAXDOUBLE", TR_CUBE_REAL, 8, .combine = TR_COMBINE_MAX},
    {"TAU_ATOMIC", TR_CUBE_REAL, 36, .offset = 20}, /* a count, minimum, maximum, SUM, squares */
    {"INT64|INTEGER|SIGNED INTEGER", TR_CUBE_SIGNED, 8},
    {"UINT64|UNSIGNED INTEGER", TR_CUBE_UNSIGNED, 8},
    {"INT32|INT|SIGNED INT", TR_CUBE_SIGNED, 4},
    {"UINT32|UNSIGNED INT", TR_CUBE_UNSIGNED, 4},
    {"INT16|SHORT INT|SIGNED SHORT INT", TR_CUBE_SIGNED, 2},
    {"UINT16|UNSIGNED SHORT INT", TR_CUBE_UNSIGNED, 2},
    {"INT8", TR_CUBE_SIGNED, 1},
    {"UINT8|CHAR", TR_CUBE_UNSIGNED, 1},
};

const tr_cube_type *tr_cube_type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        for (tr_str rest = tr_str_of(TYPES[i].name); rest.size > 0;)
            if (tr_str_is(tr_str_take_until(&rest, '|'), name))
                return &TYPES[i];
    return NULL;
}

static bool read_index(tr_cube_values *v, tr_tar_member index, size_t cnodes, GError **error)
{
    enum {
        ORDER_AT = 11,
        FORMAT_AT = 17,
        COUNT_AT = 18,
        LIST_AT = 22,
        NONE = 0,
        SPARSE = 1,
        DENSE = 3
    };
    if (!tr_blob_load(v->blob, index.offset, MIN(index.size, LIST_AT + 4 * cnodes), 1, v->raw,
                      error))
        return false;
    const char *bytes = v->raw->str;
    if (v->raw->len < COUNT_AT || !g_str_has_prefix(bytes, "CUBEX.INDEX"))
        return tr_fail(error, TR_ERROR_INPUT, "the index does not start with CUBEX.INDEX");
    v->big_endian = tr_unsigned_at(bytes + ORDER_AT, 4, true) == 1;
    if (tr_unsigned_at(bytes + ORDER_AT, 4, v->big_endian) != 1)
        return tr_fail(error, TR_ERROR_INPUT, "the index names no byte order");
    int format = (unsigned char)bytes[FORMAT_AT];
    if (format != SPARSE && format != DENSE && format != NONE)
        return tr_fail(error, TR_ERROR_INPUT, "index format %d is not supported", format);
    size_t count = format == DENSE ? cnodes
                   : format == SPARSE && v->raw->len >= LIST_AT
                       ? tr_unsigned_at(bytes + COUNT_AT, 4, v->big_endian)
                       : 0;
    if (format == SPARSE && !tr_fits(LIST_AT, count, 4, v->raw->len))
        return tr_fail(error, TR_ERROR_INPUT,
                       "the index is cut off, or lists more than the %zu call paths", cnodes);
    g_autofree bool *listed = g_new0(bool, cnodes);
    for (size_t i = 0; i < count; i++) {
        uint32_t position =
            (uint32_t)(format == DENSE ? i
                                       : tr_unsigned_at(bytes + LIST_AT + 4 * i, 4, v->big_endian));
        if (position >= cnodes || listed[position])
            return tr_fail(
                error, TR_ERROR_INPUT,
                "entry %zu of the index is repeated, or is not one of the %zu call paths", i,
                cnodes);
        listed[position] = true;
        g_array_append_val(v->positions, position);
    }
    return true;
}

static size_t row_bytes(const tr_cube_values *v)
{
    return v->locations * v->type->size;
}

static bool list_plain_rows(tr_cube_values *v, tr_tar_member rows, GError **error)
{
    if (rows.size / row_bytes(v) != v->positions->len)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the data has %" PRIu64
                       " bytes, not the %u rows of %zu that the index promises",
                       rows.size, v->positions->len, row_bytes(v));
    for (size_t i = 0; i < v->positions->len; i++)
        g_array_append_vals(v->blocks,
                            &(tr_tar_member){rows.offset + i * row_bytes(v), row_bytes(v)}, 1);
    return true;
}

/* A count, then for each block its offset among the plain rows, its own offset and its size. */
static bool list_compressed_rows(tr_cube_values *v, tr_tar_member rest, GError **error)
{
    enum { WORD = 8, TRIPLE = 24 };
    char word[WORD] = {0};
    if (!tr_blob_read(v->blob, rest.offset, word, MIN(rest.size, WORD), error))
        return false;
    uint64_t count = tr_unsigned_at(word, WORD, v->big_endian);
    if (!tr_fits(WORD, count, TRIPLE, rest.size))
        return tr_fail(error, TR_ERROR_INPUT, "the table of compressed rows is cut off");
    if (!tr_blob_load(v->blob, rest.offset + WORD, count, TRIPLE, v->raw, error))
        return false;
    uint64_t start = WORD + count * TRIPLE, area = rest.size - start, used = 0, rows = 0;
    for (const char *p = v->raw->str; p < v->raw->str + v->raw->len; p += TRIPLE) {
        uint64_t offset = tr_unsigned_at(p + WORD, WORD, v->big_endian);
        uint64_t size = tr_unsigned_at(p + WORD + WORD, WORD, v->big_endian);
        uint64_t entry = tr_unsigned_at(p, WORD, v->big_endian) / row_bytes(v);
        if (size == 0)
            continue;
        if (entry >= v->positions->len || !tr_fits(offset, 1, size, area) || (used += size) > area)
            return tr_fail(error, TR_ERROR_INPUT,
                           "compressed row %" PRIu64 " lies outside the data", rows);
        g_array_set_size(v->blocks, v->positions->len);
        g_array_index(v->blocks, tr_tar_member, entry) =
            (tr_tar_member){rest.offset + start + offset, size};
        rows++;
    }
    g_array_set_size(v->blocks, v->positions->len);
    return count >= v->positions->len ||
           tr_fail(error, TR_ERROR_INPUT, "the data has %" PRIu64 " rows, not the %u of the index",
                   count, v->positions->len);
}

static bool list_rows(tr_cube_values *v, tr_tar_member data, GError **error)
{
    char magic[sizeof "ZCUBEX.DATA"] = {0};
    if (!tr_blob_read(v->blob, data.offset, magic, MIN(data.size, sizeof magic - 1), error))
        return false;
    v->compressed = *magic == 'Z';
    if (!g_str_has_prefix(magic + v->compressed, "CUBEX.DATA"))
        return tr_fail(error, TR_ERROR_INPUT, "the data does not start with CUBEX.DATA");
    size_t skipped = strlen("CUBEX.DATA") + v->compressed;
    tr_tar_member rest = {data.offset + skipped, data.size - skipped};
    return v->compressed ? list_compressed_rows(v, rest, error) : list_plain_rows(v, rest, error);
}

tr_cube_values *tr_cube_values_open(tr_cube_values shape, tr_tar_member index, tr_tar_member data,
                                    size_t cnodes, GError **error)
{
    g_autoptr(tr_cube_values) v = g_memdup2(&shape, sizeof shape);
    v->positions = g_array_new(false, false, sizeof(uint32_t));
    v->blocks = g_array_new(false, true, sizeof(tr_tar_member));
    v->packed = g_string_new(NULL);
    v->raw = g_string_new(NULL);
    return read_index(v, index, cnodes, error) && list_rows(v, data, error) ? g_steal_pointer(&v)
                                                                            : NULL;
}

void tr_cube_values_free(tr_cube_values *values)
{
    g_array_unref(values->positions);
    g_array_unref(values->blocks);
    g_string_free(values->packed, true);
    g_string_free(values->raw, true);
    g_free(values);
}

/* The largest doubles are what a minimum or maximum holds before its first value. */
static void decode_reals(tr_cube_values *v, const char *restrict raw, double *restrict out)
{
    size_t stride = v->type->size, count = v->locations;
    bool big_endian = v->big_endian, odd = false;
    for (size_t i = 0; i < count; i++) {
        double value = tr_double_at(raw + i * stride, big_endian);
        out[i] = fabs(value) < DBL_MAX ? value : 0;
        odd |= !(fabs(value) <= DBL_MAX);
    }
    v->any_invalid |= odd && v->type->combine == TR_COMBINE_SUM;
}

/* True if none is infinite, NaN or near the largest double. Such a loop becomes vector code. */
static bool are_ordinary(const double *values, size_t count)
{
    const uint64_t exponent = 0x7FFULL << 52, headroom = 2ULL << 52;
    uint64_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        carries |= (bits & exponent) + headroom;
    }
    return carries >> 63 == 0;
}

static void decode_integers(tr_cube_values *v, const char *restrict raw, double *restrict out)
{
    size_t size = v->type->size, count = v->locations;
    bool big_endian = v->big_endian, is_signed = v->type->encoding == TR_CUBE_SIGNED,
         wrapped = false;
    for (size_t i = 0; i < count; i++) {
        int64_t value = size == 8   ? tr_signed_at(raw + 8 * i, 8, big_endian)
                        : is_signed ? tr_signed_at(raw + size * i, size, big_endian)
                                    : (int64_t)tr_unsigned_at(raw + size * i, size, big_endian);
        wrapped |= value < 0 && !is_signed;
        out[i] = value < 0 && !is_signed ? 0 : (double)value;
    }
    v->any_invalid |= wrapped;
}

bool tr_cube_values_read(tr_cube_values *v, size_t entry, double *out, GError **error)
{
    tr_tar_member block = g_array_index(v->blocks, tr_tar_member, entry);
    bool is_native = !v->compressed && v->type->encoding == TR_CUBE_REAL &&
                     v->type->size == sizeof *out &&
                     v->big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN);
    if (is_native && tr_blob_read(v->blob, block.offset, (char *)out, block.size, NULL) &&
        are_ordinary(out, v->locations))
        return true;
    if (!tr_blob_load(v->blob, block.offset, block.size, 1, v->compressed ? v->packed : v->raw,
                      error))
        return false;
    uLongf size = row_bytes(v);
    if (v->compressed && (uncompress((Bytef *)g_string_set_size(v->raw, size)->str, &size,
                                     (const Bytef *)v->packed->str, v->packed->len) != Z_OK ||
                          size != row_bytes(v)))
        return tr_fail(error, TR_ERROR_INPUT,
                       "the compressed row at byte %" PRIu64
                       " is corrupt, or does not hold %zu bytes",
                       block.offset, row_bytes(v));
    (v->type->encoding == TR_CUBE_REAL ? decode_reals
                                       : decode_integers)(v, v->raw->str + v->type->offset, out);
    return true;
}
