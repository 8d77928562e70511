/* Files that the build puts into the program, so that it needs none beside it. A NUL follows each.
 */
#ifndef DC_EMBEDDED_H
#define DC_EMBEDDED_H

#include <stddef.h>

extern const unsigned char dc_child_library[], dc_abi_header[], dc_reproducer_template[];
extern const size_t dc_child_library_size;

#endif
