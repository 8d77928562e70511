/* The SYCL witness: a subscriber to the calls that DPC++ makes to Unified Runtime. */
#ifndef DC_XPTI_H
#define DC_XPTI_H

/* XPTI calls this for each stream of events as it begins. */
void dc_xpti_subscribe(const char *stream);

#endif
