/* Numbers as C and C++ programs read them, which is how settings come to be misread. Pure. */
#ifndef DC_NUMBER_H
#define DC_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_BLANKS " \t\n\v\f\r"

/* What Kokkos's check_arg() takes for a part of a flag's name. */
#define DC_FLAG_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

typedef struct {
    bool found;      /* there were digits */
    bool fits_long;  /* found, and strtol() takes it */
    bool fits_int;   /* found, and std::stoi() takes it */
    int32_t value;   /* its low 32 bits, as an int keeps them; 0 if not found */
    const char *end; /* past the digits and any blanks after them */
} dc_number;

/* Blanks, a sign and decimal digits at the start of `text`; whatever follows is left. */
dc_number dc_number_read(const char *text);

#ifdef __cplusplus
}
#endif
#endif
