/* Follows parse_environment_variables() and parse_command_line_arguments() in Kokkos's
 * core/src/impl/Kokkos_Core.cpp, releases 3.6.01, 4.2.01 and 4.6.01. */
#include "ref/placement/other_settings.h"

#include <string.h>

#include "ref/number.h"
#include "ref/setting.h"

typedef enum {
    POSITIVE, /* check_env_int() or check_arg_int(), then is_valid_num_threads(), in 4.6.01 */
    SWITCH,   /* check_env_bool() or check_arg_bool() in 4.6.01 */
    NUMBER,   /* strtol() in 3.6.01 */
    DIGITS    /* check_int_arg() in 3.6.01 */
} grammar;

static const struct setting {
    const char *name;
    grammar grammar;
    dc_trait trait;
} settings[] = {
    {"KOKKOS_NUM_THREADS", POSITIVE, DC_TRAIT_CHECKS_SETTINGS},
    {"KOKKOS_DISABLE_WARNINGS", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"KOKKOS_PRINT_CONFIGURATION", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"KOKKOS_TUNE_INTERNALS", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"--kokkos-num-threads", POSITIVE, DC_TRAIT_CHECKS_SETTINGS},
    {"--kokkos-disable-warnings", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"--kokkos-print-configuration", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"--kokkos-tune-internals", SWITCH, DC_TRAIT_CHECKS_SETTINGS},
    {"--num-threads", POSITIVE, DC_TRAIT_DEPRECATED_THREAD_FLAGS},
    {"--kokkos-threads", POSITIVE, DC_TRAIT_DEPRECATED_THREAD_FLAGS},
    {"--threads", POSITIVE, DC_TRAIT_DEPRECATED_THREAD_FLAGS},
    {"KOKKOS_NUM_THREADS", NUMBER, DC_TRAIT_NUMA_SETTINGS},
    {"KOKKOS_NUMA", NUMBER, DC_TRAIT_NUMA_SETTINGS},
    {"--kokkos-threads", DIGITS, DC_TRAIT_NUMA_SETTINGS},
    {"--threads", DIGITS, DC_TRAIT_NUMA_SETTINGS},
    {"--kokkos-numa", DIGITS, DC_TRAIT_NUMA_SETTINGS},
    {"--numa", DIGITS, DC_TRAIT_NUMA_SETTINGS},
};

static bool is_switch(const char *value)
{
    static const char *const words[] = {"yes", "true", "1", "no", "false", "0"};
    for (size_t i = 0; i < DC_COUNT(words); i++)
        if (dc_setting_is((dc_span){value, strlen(value)}, words[i]))
            return true;
    return false;
}

/* `rest` is what follows the name. */
static bool is_valid(const struct setting *setting, const char *rest)
{
    if (*rest != '=')
        return setting->grammar == SWITCH && !*rest;
    const char *value = rest + 1;
    dc_number number = dc_number_read(value);
    if (setting->grammar == SWITCH)
        return is_switch(value);
    if (setting->grammar == DIGITS)
        return number.fits_int && !value[strspn(value, "0123456789")];
    return number.fits_long && (setting->grammar == NUMBER || number.value > 0);
}

/* From 3.7 a flag also claims any longer one that starts like it. */
static bool claims(const struct setting *setting, const char *argument)
{
    size_t length = strlen(setting->name);
    return *argument == '-' && !strncmp(argument, setting->name, length) &&
           (setting->grammar != DIGITS || strspn(argument, DC_FLAG_LETTERS) == length);
}

static const struct setting *find_flag(dc_release release, const char *argument)
{
    for (const struct setting *s = settings; s < settings + DC_COUNT(settings); s++)
        if (dc_release_has(release, s->trait) && claims(s, argument))
            return s;
    return NULL;
}

static void check(const struct setting *setting, const char *given, dc_reasons *reasons)
{
    if (setting && given && !is_valid(setting, given + strlen(setting->name)))
        dc_reason_add(reasons, DC_WHY_OTHER_SETTING, given, 0);
}

void dc_other_settings_check(dc_release release, const dc_process *process, dc_reasons *reasons)
{
    for (const struct setting *s = settings; s < settings + DC_COUNT(settings); s++)
        if (dc_release_has(release, s->trait) && *s->name != '-')
            check(s, dc_process_find(process, s->name), reasons);
    for (const char *const *next = process->arguments; next && *next; next++)
        check(find_flag(release, *next), *next, reasons);
}

bool dc_other_settings_claim(dc_release release, const char *argument)
{
    return find_flag(release, argument);
}
