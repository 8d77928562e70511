/* Kokkos opens only the first library of a list and leaves the rest to it.
 *
 * Linking this gives a library all 34 exports, each passing straight on to the next tool. They are
 * weak: define the ones that you want to see, and pass those on yourself. */
#ifndef DC_CHAIN_H
#define DC_CHAIN_H

#include "src/inprocess/tool/table.h"

/* All NULL while there is no next tool. Written only during the first start-up. */
extern __attribute__((visibility("hidden"))) dc_tool dc_next;

/* For a library that passes a call on only if the next tool takes it. */
#define DC_FORWARD(name, ...) (dc_next.name ? dc_next.name(__VA_ARGS__) : (void)0)

/* The weak exports call these around the next tool. They do nothing unless a library defines them.
 */
void dc_chain_enter_next(void);
void dc_chain_leave_next(void);

/* Call from each kokkosp_init_library: a process may start Kokkos more than once, and the next tool
 * is told of every start and end, as it would be alone. The first call finds the list in
 * --kokkos-tools-libs, KOKKOS_TOOLS_LIBS or their older spellings, and opens the entry after this
 * library. Returns its path, or NULL; an entry that will not load is reported and passed over. */
const char *dc_chain_open(int load_sequence);

/* True if the next tool, as it starts, has come back to start this library. Each callback would
 * then go round for ever, so that tool is given up, with a message. dc_chain_open() asks this too.
 */
bool dc_chain_break_loop(void);

/* Initialises the tool that was opened, if any, and says so if it leaves later entries unloaded. */
void dc_chain_start(uint64_t version, uint32_t device_count, void *devices);

/* Leaves in `settings` what Kokkos would do for the next tool if that stood alone. With no next
 * tool, that is no fencing. */
void dc_chain_ask_settings(uint32_t count, dc_tool_settings *settings);

#endif
