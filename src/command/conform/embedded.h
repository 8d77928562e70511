/* Files that the build puts into the program, so that it needs none beside it. A NUL follows each.
 */
#ifndef DC_EMBEDDED_H
#define DC_EMBEDDED_H

#include <stddef.h>

extern const unsigned char dc_child_library[];
extern const size_t dc_child_library_size;

/* The sources of a reproducer. */
extern const unsigned char dc_embedded_abi_h[], dc_embedded_player_h[], dc_embedded_player_c[],
    dc_embedded_rounds_h[], dc_embedded_rounds_c[], dc_embedded_host_h[], dc_embedded_host_c[],
    dc_embedded_main[];

#endif
