/* Finding a token, and whose it is. Secrets come from the environment alone, and go to no other
 * program's arguments. */
#pragma once

#include "forge/thread.h"

/** Having no token fails with TR_API_REFUSED. */
bool tr_sign_in(tr_thread *thread, GError **error);
