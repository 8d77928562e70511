/* Between the table and each runtime's own source. Internal. */
#ifndef DC_SOURCE_H
#define DC_SOURCE_H

#include "ref/event.h"
#include "src/inprocess/runtime/runtime.h"

/* From the function that a starting runtime calls in the library that its variable names. */
void dc_source_enter(uint32_t type);

/* Whether some thread is inside that, and so the runtime cannot answer yet. */
bool dc_source_is_entering(uint32_t type);

/* False if nobody is listening. */
bool dc_source_report(const dc_work *work);

/* Until the process has done some work, every thread counts as resumed.
 * Whether the calling thread is between dc_witnesses_resume() and dc_witnesses_pause(), and whether
 * any is. */
bool dc_source_is_resumed(void);
bool dc_source_is_any_resumed(void);

/* A call that could not be placed on a device, and a launch whose arguments could not be read. */
void dc_source_count_missed(uint32_t type);
void dc_source_count_unread(uint32_t type);

/* Has `watch` called again, by a witness that had finished. Not from a vendor's callback. */
void dc_source_watch_again(uint32_t type);

/* The witness has stopped by itself. */
void dc_source_lose(uint32_t type, const char *reason);

/* Writes the reason, and returns false. */
__attribute__((format(printf, 2, 3))) bool dc_source_refuse(char why_not[DC_REASON_SIZE],
                                                            const char *format, ...);

#endif
