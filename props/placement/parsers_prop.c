#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ref/process.h"
#include "src/base/system/cpus.h"
#include "src/command/placement/environment.h"
#include "src/conform/cases/case.h"

/* hwloc, which shares no code with the parser, must find the same CPUs. */
static bool hwloc_agrees(const char *text, const char *spelt)
{
    char *tight = strdup(text), *end = tight, *its_spelling = NULL;
    for (; *text; text++)
        if (!strchr(" \t\n\v\f\r", *text) && !(*text == '0' && text[1] >= '0' && text[1] <= '9' &&
                                               (end == tight || strchr(",-", end[-1]))))
            *end++ = *text; /* hwloc takes no blanks, and reads a leading zero as octal */
    *end = '\0';
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    int failed = strpbrk(tight, "xX") ? (tight[1] = 'x', hwloc_bitmap_taskset_sscanf(set, tight))
                                      : hwloc_bitmap_list_sscanf(set, tight);
    bool agrees = !failed && hwloc_bitmap_list_asprintf(&its_spelling, set) > 0 &&
                  !strcmp(its_spelling, spelt);
    hwloc_bitmap_free(set);
    free(its_spelling);
    free(tight);
    return agrees;
}

DC_PROPERTY(placement_cpus, 2000)
{
    const char *text = dc_draw_rest(c, "CPU list", NULL);
    dc_cpus cpus = {{42}}, again;
    dc_status status = dc_cpus_parse(text, &cpus);
    dc_cover(c, "it is read", status == DC_OK);
    if (status != DC_OK) {
        DC_CHECK(c, cpus.words[0] == 42);
        return;
    }
    char *spelt = dc_cpus_spell(&cpus);
    bool agrees = hwloc_agrees(text, spelt);
    bool returns = dc_cpus_parse(spelt, &again) == DC_OK && !memcmp(&cpus, &again, sizeof cpus);
    free(spelt);
    DC_CHECK(c, agrees);
    DC_CHECK(c, returns);
}

/* As `env -0`, `export -p` in dash, or `declare -x` in bash would save it. */
static void save(FILE *file, const char *entry, int style)
{
    const char *value = strchr(entry, '=') + 1;
    if (style == 0) {
        fwrite(entry, 1, strlen(entry) + 1, file);
        return;
    }
    fprintf(file, style == 1 ? "export %.*s'" : "declare -x %.*s\"", (int)(value - entry), entry);
    for (; *value; value++) {
        if (style == 1 && *value == '\'')
            fputs("'\"'\"", file);
        if (style == 2 && strchr("\"$`\\", *value))
            fputc('\\', file);
        fputc(*value, file);
    }
    fputs(style == 1 ? "'\n" : "\"\n", file);
}

static bool survives(const char *entry, int style)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    save(file, "KOKKOS_DEVICE_ID=1", style);
    save(file, entry, style);
    fclose(file);
    dc_environment read = {0};
    dc_reading reading = dc_environment_parse(text, size, &read);
    bool judged = dc_process_affects_placement(entry);
    bool same = !reading.fatal.number && !reading.unread_count && read.count == 1u + judged &&
                !strcmp(read.entries[0], "KOKKOS_DEVICE_ID=1") &&
                (!judged || !strcmp(read.entries[1], entry));
    dc_environment_free(&read);
    free(text);
    return same;
}

static bool is_sound(const char *text, size_t size)
{
    dc_environment read = {0};
    dc_reading reading = dc_environment_parse(text, size, &read);
    bool sound = reading.variables >= read.count && !read.entries[read.count];
    for (size_t i = 0; i < read.count; i++) {
        sound &= dc_process_affects_placement(read.entries[i]);
        for (size_t j = 0; j < i; j++)
            sound &=
                strncmp(read.entries[i], read.entries[j], strcspn(read.entries[i], "=") + 1) != 0;
    }
    dc_environment_free(&read);
    return sound && reading.fatal.number <= size;
}

/* Any bytes are read safely as a file; and as a value, saved in any way, they come back unchanged
 * and disturb no other variable. */
DC_PROPERTY(placement_env_file, 2000)
{
    size_t size;
    const char *text = dc_draw_rest(c, "file", &size);
    DC_CHECK(c, is_sound(text, size));
    for (int style = 0; style < 3; style++) {
        char entry[4096];
        snprintf(entry, sizeof entry, "CUDA_VISIBLE_DEVICES=%s", text);
        DC_CHECK(c, survives(entry, style));
        snprintf(entry, sizeof entry, "OTHER=%s", text);
        DC_CHECK(c, survives(entry, style));
    }
}
