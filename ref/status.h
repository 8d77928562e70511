/* The one error convention. A status says that a job could not be done; outputs come last and are
 * untouched unless it is DC_OK. That a subject broke a rule is a finding, never a status. */
#ifndef DC_STATUS_H
#define DC_STATUS_H

/* The values are fixed. */
typedef enum {
    DC_OK = 0,
    DC_ERR_RANGE = 1,   /* a number is outside its limits */
    DC_ERR_SYNTAX = 2,  /* a text cannot be read */
    DC_ERR_UNKNOWN = 3, /* there is no such thing */
    DC_ERR_FULL = 4,    /* a fixed capacity is used up */
    DC_ERR_SYSTEM = 5,  /* the operating system or a vendor's library refused; never from ref/ */
} dc_status;

#ifdef __GNUC__
#define DC_MUST_USE __attribute__((warn_unused_result))
#else
#define DC_MUST_USE
#endif

#define DC_NONE (-1) /* a rank, ordinal, GPU or id that is not known */

#define DC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
