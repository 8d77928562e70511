/* Finds the libraries that come with this program. */
#ifndef DC_RUN_LIBRARY_H
#define DC_RUN_LIBRARY_H

/* The absolute path of `name`: in `installed` under the prefix of this program, or where Bazel
 * builds `package`. The caller frees it. NULL, after a message that ends in `hint`, if it is in
 * neither. */
char *dc_library_find(const char *installed, const char *package, const char *name,
                      const char *hint);

#endif
