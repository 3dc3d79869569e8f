/* Keeps libotf2 from printing its own account of every failure. Only a build with it has this. */
#pragma once

void tr_otf2_keep_quiet(void);
