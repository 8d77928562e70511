/* Puts records into the process's files. A thread leaves its records in a queue, which needs no
 * lock and keeps their order, and writes the queue out later unless another is doing so. No thread
 * thus waits for another's file I/O, except at the end of the run.
 *
 * After a failure, which is reported once, nothing more is written, so the file lacks its end and
 * reads as incomplete. Block signals around every call. */
#ifndef DC_WRITER_H
#define DC_WRITER_H

#include "src/inprocess/checker/record.h"
#include "src/inprocess/checker/settings.h"

typedef enum {
    DC_WRITE_RECORDS,
    DC_WRITE_LAST,    /* then the `end` record, and again after any records that straggle */
    DC_WRITE_RESTART, /* the run goes on after its end */
    DC_WRITE_TRACE
} dc_write_kind;

/* Makes a new file in the run directory, and the directory if need be. `compose` is then given the
 * trace's name, or NULL, for the first line. Until this returns, the queue only waits. */
typedef void dc_first_line(dc_records *records, const char *trace);
void dc_writer_open(const dc_checker_settings *settings, bool has_trace, dc_first_line *compose);

/* Takes the records, and leaves them empty. */
void dc_writer_queue(dc_records *records, dc_write_kind kind);

void dc_writer_flush(void);

/* The same, but if another thread is writing, it waits for that. */
void dc_writer_drain(void);

/* In the child of a fork: the files and the queue are the parent's. */
void dc_writer_reset(void);

#endif
