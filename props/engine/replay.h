#ifndef DC_ENGINE_REPLAY_H
#define DC_ENGINE_REPLAY_H

#include "src/conform/cases/case.h"

/* The program //fuzz:NAME. Returns its exit status. */
int dc_replay_main(const dc_property_info *property, int argc, char **argv);

#endif
