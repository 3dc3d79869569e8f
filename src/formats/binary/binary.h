/* A program or a library: which function and line an address in it belongs to.
 *
 * Debugging information may be in a separate file on this machine. No server is ever asked. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct tr_binary tr_binary;

/** The texts are interned for good. */
typedef struct {
    const char *function; /* NULL if no symbol covers the address; see also tr_function_name */
    const char *file;     /* NULL without debugging information */
    int line;
} tr_frame;

/** Fails if the file has no longer this build id, which is hexadecimal, or NULL for any. */
tr_binary *tr_binary_open(const char *path, const char *build_id, GError **error);
void tr_binary_free(tr_binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_binary, tr_binary_free)

/** Appends the function that holds the address, and then those that were inlined there. Functions
 *  from the system's headers count for their callers. `start` is where the function's unwinding
 *  rules start, or 0. Without `wants_lines` only the symbols are read, which is quicker. */
void tr_binary_frames(tr_binary *binary, uint64_t address, uint64_t start, bool wants_lines,
                      GArray *frames);

/** The address of the byte at this offset in the file; 0 if that is not loaded. */
uint64_t tr_binary_address_at(const tr_binary *binary, uint64_t offset);

/** True if the address is in the procedure linkage table. */
bool tr_binary_is_stub(const tr_binary *binary, uint64_t address);

/** The name of the other library's function that the call at `address`, its last byte, goes to.
 *  Interned. NULL for any other instruction. */
const char *tr_binary_import_at(tr_binary *binary, uint64_t address);

/** Borrows the machine code at `start`. It is empty if the file has none there. */
tr_str tr_binary_code(const tr_binary *binary, uint64_t start, size_t size_bytes);

/** The file's e_machine, such as EM_X86_64. */
int tr_binary_machine(const tr_binary *binary);
