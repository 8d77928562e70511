#include "src/sim/model/status.h"

#define NAMES(status, driver, runtime, hip)                                                        \
    {                                                                                              \
        status, "CUDA_ERROR_" driver, "cudaError" runtime, "hipError" hip                          \
    }

static const sim_status_names names[] = {
    {SIM_OK, "CUDA_SUCCESS", "cudaSuccess", "hipSuccess"},
    NAMES(SIM_INVALID_VALUE, "INVALID_VALUE", "InvalidValue", "InvalidValue"),
    NAMES(SIM_OUT_OF_MEMORY, "OUT_OF_MEMORY", "MemoryAllocation", "OutOfMemory"),
    NAMES(SIM_NOT_INITIALIZED, "NOT_INITIALIZED", "InitializationError", "NotInitialized"),
    NAMES(SIM_INVALID_CONFIGURATION, "UNKNOWN", "InvalidConfiguration", "InvalidConfiguration"),
    NAMES(SIM_INVALID_SYMBOL, "UNKNOWN", "InvalidSymbol", "InvalidSymbol"),
    NAMES(SIM_NO_DEVICE, "NO_DEVICE", "NoDevice", "NoDevice"),
    NAMES(SIM_INVALID_DEVICE, "INVALID_DEVICE", "InvalidDevice", "InvalidDevice"),
    NAMES(SIM_INVALID_CONTEXT, "INVALID_CONTEXT", "DeviceUninitialized", "InvalidContext"),
    NAMES(SIM_INVALID_HANDLE, "INVALID_HANDLE", "InvalidResourceHandle", "InvalidHandle"),
    NAMES(SIM_ILLEGAL_STATE, "ILLEGAL_STATE", "IllegalState", "IllegalState"),
    NAMES(SIM_NOT_FOUND, "NOT_FOUND", "SymbolNotFound", "NotFound"),
    NAMES(SIM_PEER_ALREADY_ENABLED, "PEER_ACCESS_ALREADY_ENABLED", "PeerAccessAlreadyEnabled",
          "PeerAccessAlreadyEnabled"),
    NAMES(SIM_PEER_NOT_ENABLED, "PEER_ACCESS_NOT_ENABLED", "PeerAccessNotEnabled",
          "PeerAccessNotEnabled"),
    NAMES(SIM_ALREADY_REGISTERED, "HOST_MEMORY_ALREADY_REGISTERED", "HostMemoryAlreadyRegistered",
          "HostMemoryAlreadyRegistered"),
    NAMES(SIM_NOT_REGISTERED, "HOST_MEMORY_NOT_REGISTERED", "HostMemoryNotRegistered",
          "HostMemoryNotRegistered"),
    NAMES(SIM_NOT_SUPPORTED, "NOT_SUPPORTED", "NotSupported", "NotSupported"),
    NAMES(SIM_CAPTURE_UNSUPPORTED, "STREAM_CAPTURE_UNSUPPORTED", "StreamCaptureUnsupported",
          "StreamCaptureUnsupported"),
    NAMES(SIM_UNKNOWN, "UNKNOWN", "Unknown", "Unknown"),
};

const sim_status_names *sim_status_names_of(int status)
{
    const sim_status_names *row = names;
    while (row->status != status && row->status != SIM_UNKNOWN)
        row++;
    return row;
}
