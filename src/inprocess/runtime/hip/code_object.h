/* The sizes of a HIP kernel's parameters, which the runtime does not tell. They are read from the
 * code object that the compiler put beside the host's code. Thread-safe. */
#ifndef DC_CODE_OBJECT_H
#define DC_CODE_OBJECT_H

#include "src/inprocess/runtime/memory/layouts.h"

/* Looks in the loaded object that holds `function`. A compressed bundle is not read. */
void dc_code_object_layout(const void *function, const char *name, dc_layout *out);

#endif
