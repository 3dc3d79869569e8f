#include "data/profile/code.h"

#include <math.h>

const char *const TR_INSTRUCTION_WORDS[] = {
    "scalar", "vector_128", "vector_256", "vector_512", "vector_scalable", "memory", "decoded"};

void tr_mix_add(tr_mix *sum, const tr_mix *mix, double factor)
{
    for (int kind = 0; kind < TR_INSTRUCTION_KINDS; kind++)
        sum->seconds[kind] += factor * mix->seconds[kind];
}

bool tr_mix_is_known(const tr_mix *mix, double seconds)
{
    return seconds > 0 && mix->seconds[TR_MIX_DECODED] >= 0.8 * seconds;
}

double tr_mix_vector(const tr_mix *mix)
{
    double seconds = 0;
    for (int kind = TR_MIX_VECTOR_128; kind <= TR_MIX_VECTOR_SCALABLE; kind++)
        seconds += mix->seconds[kind];
    return seconds;
}

static tr_instruction_kind usual_vector(const tr_mix *mix)
{
    tr_instruction_kind usual = TR_MIX_VECTOR_128;
    for (tr_instruction_kind kind = usual; kind <= TR_MIX_VECTOR_SCALABLE; kind++)
        if (mix->seconds[kind] > mix->seconds[usual])
            usual = kind;
    return usual;
}

const char *tr_mix_width(const tr_mix *mix)
{
    static const char *const WIDTHS[] = {"128 bits", "256 bits", "512 bits", "scalable"};
    return tr_mix_vector(mix) > 0 ? WIDTHS[usual_vector(mix) - TR_MIX_VECTOR_128] : NULL;
}

double tr_mix_bits(const tr_mix *mix)
{
    static const double BITS[] = {128, 256, 512, NAN};
    return tr_mix_vector(mix) > 0 ? BITS[usual_vector(mix) - TR_MIX_VECTOR_128] : NAN;
}

static void clear_function(void *function)
{
    g_array_unref(((tr_function *)function)->lines);
}

tr_code *tr_code_new(void)
{
    tr_code *code = g_atomic_rc_box_new0(tr_code);
    code->functions = g_array_new(FALSE, FALSE, sizeof(tr_function));
    g_array_set_clear_func(code->functions, clear_function);
    return code;
}

tr_code *tr_code_ref(tr_code *code)
{
    return code ? g_atomic_rc_box_acquire(code) : NULL;
}

static void clear_code(void *code)
{
    g_array_unref(((tr_code *)code)->functions);
}

void tr_code_unref(tr_code *code)
{
    g_atomic_rc_box_release_full(code, clear_code);
}

double tr_code_period(const tr_code *code)
{
    return code && code->samples > 0 ? code->seconds / code->samples : 0;
}

tr_function *tr_code_add_function(tr_code *code, const char *name, const char *module)
{
    tr_function function = {g_intern_string(name), g_intern_string(module),
                            .lines = g_array_new(FALSE, FALSE, sizeof(tr_line))};
    g_array_append_val(code->functions, function);
    return &g_array_index(code->functions, tr_function, code->functions->len - 1);
}

const tr_function *tr_code_function(const tr_code *code, const char *name)
{
    for (size_t i = 0; code && i < code->functions->len; i++)
        if (g_str_equal(g_array_index(code->functions, tr_function, i).name, name))
            return &g_array_index(code->functions, tr_function, i);
    return NULL;
}

tr_mix tr_code_mix(const tr_code *code)
{
    tr_mix sum = {0};
    for (size_t i = 0; i < code->functions->len; i++)
        tr_mix_add(&sum, &g_array_index(code->functions, tr_function, i).mix, 1);
    return sum;
}
