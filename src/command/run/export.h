/* Asks launchers that do not pass on the whole environment to pass on our part of it. For a process
 * with one thread. */
#ifndef DC_RUN_EXPORT_H
#define DC_RUN_EXPORT_H

/* Call first. Our part is DEVCHECK_* and every variable that is set from here on. */
void dc_export_begin(void);

/* Call last. Words that are replaced live until the process ends. */
void dc_export_to_other_nodes(char **words);

#endif
