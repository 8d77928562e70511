/* Edits the words of a command and of its environment. New texts are the caller's to free, and the
 * process ends if there is no memory for one. */
#ifndef DC_RUN_WORD_H
#define DC_RUN_WORD_H

#include "src/base/text/format.h"

DC_PRINTF(1) char *dc_word_format(const char *format, ...);

/* The rest of `word` if it begins with `prefix`, and otherwise NULL. */
const char *dc_word_after(const char *word, const char *prefix);

/* Replaces the end of *word that begins at `from`. Frees `replacement`, and not the old word. */
void dc_word_replace_from(char **word, const char *from, char *replacement);

/* Sets a variable, and frees `value`. */
void dc_word_export(const char *name, char *value);

#endif
