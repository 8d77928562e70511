#ifndef TESTS_SIM_VENDOR_H
#define TESTS_SIM_VENDOR_H

int cudaGetDeviceCount(int *count);
int cudaMallocArray(void);
int cudaCallOfTheFuture(void);

#endif
