#include "gpu_tests/driver/checks.h"

void command_add(command *line, const char *const *words)
{
    while (*words)
        line->words[line->count++] = *words++;
}

void command_add_node(command *line, const setup *node)
{
    snprintf(line->virtual_gpus, sizeof line->virtual_gpus, "%d", node->virtual_gpus);
    if (node->virtual_gpus)
        command_add(line, LIST("--virtual-gpus", line->virtual_gpus));
}

void command_add_scenario(command *line, scenario played)
{
    command_add(line, LIST(played.program, played.devices));
    if (played.defect == NO_DEFECT)
        return;
    snprintf(line->plant, sizeof line->plant, "--plant=%s", dc_rules[played.defect].id);
    command_add(line, LIST(line->plant));
}
