/* The results that CUDA's driver, CUDA's runtime and HIP give the same numbers. */
#ifndef SIM_STATUS_H
#define SIM_STATUS_H

enum {
    SIM_OK = 0,
    SIM_INVALID_VALUE = 1,
    SIM_OUT_OF_MEMORY = 2,
    SIM_NOT_INITIALIZED = 3,
    SIM_INVALID_CONFIGURATION = 9,
    SIM_INVALID_SYMBOL = 13,
    SIM_NO_DEVICE = 100,
    SIM_INVALID_DEVICE = 101,
    SIM_INVALID_CONTEXT = 201,
    SIM_INVALID_HANDLE = 400,
    SIM_ILLEGAL_STATE = 401,
    SIM_NOT_FOUND = 500,
    SIM_PEER_ALREADY_ENABLED = 704,
    SIM_PEER_NOT_ENABLED = 705,
    SIM_ALREADY_REGISTERED = 712,
    SIM_NOT_REGISTERED = 713,
    SIM_NOT_SUPPORTED = 801,
    SIM_CAPTURE_UNSUPPORTED = 900,
    SIM_UNKNOWN = 999,
};

typedef struct {
    int status;
    const char *driver, *runtime, *hip;
} sim_status_names;

const sim_status_names *sim_status_names_of(int status);

#endif
