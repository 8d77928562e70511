/* The C face of the user's Kokkos: it starts Kokkos, makes instances and plays operations. It
 * judges nothing. What it does is marked with the regions of ref/tour/marks.h. Calls must not
 * overlap. */
#ifndef TOUR_PLAYER_H
#define TOUR_PLAYER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *backend;      /* as in "Cuda" */
    uint32_t version;         /* KOKKOS_VERSION */
    bool drives_many_devices; /* its instances may be on other devices than the default's */
    const char *headers;      /* where Kokkos's were when this was built */
} tour_build;

typedef struct {
    const char *name;
    const char *preparation, *call; /* as C++ */
} tour_operation;

/* These need no started Kokkos. Operations come in the order of their files' names. */
tour_build tour_describe(void);
size_t tour_operation_count(void);
tour_operation tour_operation_at(size_t index);
int tour_device_count(void); /* starts the vendor's runtime, so do not fork afterwards */

/* Kokkos::initialize() with these arguments, which end with NULL. Returns the device that the
 * runtime then has as current. */
int tour_initialize(char **arguments);

/* The callbacks that a tool in this same program gets, in the place of a library's. Attach
 * them before Kokkos is initialized, or it fences around each. */
typedef struct {
    void (*begin[4])(const char *label, uint32_t devid, uint64_t *handle); /* by dc_call */
    void (*end[4])(uint64_t handle);
    void (*push_region)(const char *label);
    void (*pop_region)(void);
    void (*begin_deep_copy)(void);
    void (*end_deep_copy)(void);
} tour_tool;
void tour_attach(const tour_tool *tool);

typedef struct tour_instance tour_instance;

/* Once, before any other instance. */
tour_instance *tour_default_instance(void);

tour_instance *tour_instance_on(int ordinal);
tour_instance *tour_instance_partition(const tour_instance *whole);
void tour_instance_free(tour_instance *instance);

/* Makes the call while the device `current` is the thread's current one. */
void tour_play(size_t operation, const tour_instance *instance, int current);

/* After the last instance has been freed. */
void tour_finalize(void);

#ifdef __cplusplus
}
#endif
#endif
