#include "gpu_tests/driver/checks.h"

void command_add(command *line, const char *const *words)
{
    while (*words)
        line->words[line->count++] = *words++;
}

void command_add_scenario(command *line, scenario played)
{
    command_add(line, LIST(played.program, played.devices));
    if (played.defect == NO_DEFECT)
        return;
    snprintf(line->plant, sizeof line->plant, "--plant=%s", dc_rules[played.defect].id);
    command_add(line, LIST(line->plant));
}
