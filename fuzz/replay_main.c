/* Built for each property, with DC_TARGET as its dc_property_info. */
#include "props/engine/replay.h"

extern const dc_property_info DC_TARGET;

int main(int argc, char **argv)
{
    return dc_replay_main(&DC_TARGET, argc, argv);
}
