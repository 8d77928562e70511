/* A tool's callbacks, as Kokkos holds them. */
#ifndef DC_TABLE_H
#define DC_TABLE_H

#include "src/tool/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NULL where the tool exports none. */
typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define DC_CALLBACK_FIELD(name, parameters, arguments) void(*name) parameters;
    DC_CALLBACKS(DC_CALLBACK_FIELD)
} dc_tool;

/* Looks each callback up in a dlopen() handle, and returns how many there are. */
size_t dc_tool_bind(void *library, dc_tool *out);

#ifdef __cplusplus
}
#endif
#endif
