/* What devcheck relies on in CUDA and CUPTI. The one program runs on the real driver, on the
 * stand-in, and on virtual GPUs over either, so that they cannot drift apart. */
#ifndef CONTRACT_H
#define CONTRACT_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

/* Counts a check, and prints it if it does not hold. Thread-safe. */
#define EXPECT(got, wanted) expect((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#define OK(call) EXPECT(call, 0)
/* Also takes the error, so that it does not linger. */
#define FAILS(call, error) (EXPECT(call, error), cudaGetLastError())
bool expect(long long got, long long wanted, const char *what, const char *file, int line);

void not_checked(const char *what);

/* A driver call as a program linked with the driver would find it. Linking would need a driver on
 * the machine that builds. */
void *driver_call(const char *name);
#define QUOTE(name) #name
#define DRIVER(name) ((__typeof__(name) *)driver_call(QUOTE(name)))

void on_another_thread(void *(*function)(void *), void *argument);

/* Before this process has started the driver. The first returns the number of devices. */
int check_masks(void);
void check_injection(void);

void check_devices(int count);
void check_memory(int count);
void check_code(void);
void check_graphs(void);
void check_witness(int count);
/* After the witness, which finds CUPTI. */
void check_callbacks(void);

#endif
