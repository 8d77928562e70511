/* The child process of one scenario, from fork() to exit(). */
#ifndef DC_STAGE_H
#define DC_STAGE_H

#include "src/command/conform/notes.h"

#define DC_FILE_LIMIT_MIB 64
#define DC_STDOUT_NAME "devcheck-stdout"
#define DC_STDERR_NAME "devcheck-stderr"

/* Works in `directory`, where it leaves what the tool printed. `notes` starts as zeros. */
_Noreturn void dc_stage_play(const dc_subject *subject, const dc_scenario *scenario,
                             const char *directory, dc_notes *notes);

#endif
