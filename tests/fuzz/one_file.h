/* For a fuzzer whose input is one file. */
#pragma once

/** Each such fuzzer defines this. */
void use_file(const char *path);
