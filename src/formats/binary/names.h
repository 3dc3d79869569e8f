/* A function's name as its author knows it, and the same in every build. */
#pragma once

/** A new text from a symbol. C++ is demangled, and loses its parameters and return type. A Fortran
 *  procedure becomes `module::name`. The parts and copies that a compiler makes of a function get
 *  that function's name, which is empty if the symbol does not tell it. */
char *tr_function_name(const char *symbol);

/** A new text: `name` without its template arguments if it is too long to read. */
char *tr_function_name_abridged(const char *name);
