/* The shared libraries that this process has already loaded. Thread-safe. */
#ifndef DC_LOADED_H
#define DC_LOADED_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The path of the first one called `stem`, such as "libcuda", with any version after ".so" and
 * with or without the hash that a Python wheel puts before it. */
bool dc_loaded_path(const char *stem, char path[PATH_MAX]);

/* How many there are. Python wheels each bring a copy of their own. */
size_t dc_loaded_count(const char *stem);

/* A handle for dlsym() that keeps that library loaded, or NULL. */
void *dc_loaded_open(const char *stem);

/* The site-packages directory that some loaded library lies under. */
bool dc_loaded_python_packages(char path[PATH_MAX]);

#endif
