/* A function's name as a person would say it, the same from every compiler and at every level of
 * optimisation. Each result is a new string, or NULL if memory is short. Thread-safe. */
#ifndef DC_FUNCTION_NAME_H
#define DC_FUNCTION_NAME_H

/* Drops the return type, parameters, template arguments, anonymous namespaces and lambdas' numbers:
 *     void a::(anonymous namespace)::f<int>(int)::{lambda(int)#2}::operator()(int) const
 * becomes a::f::{lambda}. */
char *dc_function_name_shorten(const char *name);

/* Demangles a symbol and shortens it. One that cannot be demangled only loses its suffix, such as
 * .cold or .isra.0. */
char *dc_function_name_of_symbol(const char *symbol);

#endif
