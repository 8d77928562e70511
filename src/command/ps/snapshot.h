/* What `devcheck ps` sees of this node, in the records that a run directory has, so that the reader
 * and the judge of `report` take it. docs/ps.md has the format. For one thread. */
#ifndef DC_PS_SNAPSHOT_H
#define DC_PS_SNAPSHOT_H

#include <jansson.h>

/* A new document. What could not be seen is in it too. */
json_t *dc_snapshot_take(void);

/* The processes that hold each GPU now, as a new {"UUID": [{"pid", "name"}]}; empty if that cannot
 * be told. */
json_t *dc_snapshot_list_holders(void);

#endif
