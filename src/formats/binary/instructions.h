/* Tells the kind of an instruction of x86-64 or AArch64. */
#pragma once

#include "base/error.h"
#include "base/str.h"
#include "data/profile/code.h"

typedef struct tr_decoder tr_decoder;

typedef struct {
    size_t size_bytes;
    uint32_t kinds; /* a bit for each tr_instruction_kind; none if it was not understood */
    bool is_branch; /* to `target`; a call is none */
    uint64_t target;
} tr_instruction;

/** `machine` is EM_X86_64 or EM_AARCH64. Loads Capstone, which would slow every start if it were
 *  linked. */
tr_decoder *tr_decoder_new(int machine, GError **error);
void tr_decoder_free(tr_decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_decoder, tr_decoder_free)

/** Takes the instruction at the start of `code`, which is at `address`. False at the end of the
 *  code, and where not even its size is known. */
bool tr_decode(tr_decoder *decoder, tr_str *code, uint64_t address, tr_instruction *instruction);
