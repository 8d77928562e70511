#include <string.h>

#include "props/devid/model.h"
#include "ref/release.h"
#include "src/conform/cases/case.h"

/* A text is a version if its shape, with each digit as 9, is one of these. */
static bool has_version_shape(const char *text, size_t length)
{
    static const char *const shapes[] = {"9.9",    "9.99",    "99.9",    "99.99",
                                         "9.9.9",  "9.99.9",  "99.9.9",  "99.99.9",
                                         "9.9.99", "9.99.99", "99.9.99", "99.99.99"};
    char shape[9] = "";
    if (length >= sizeof shape)
        return false;
    for (size_t i = 0; i < length; i++)
        shape[i] = (char)(text[i] >= '0' && text[i] <= '9' ? '9' : text[i]);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (!strcmp(shape, shapes[i]))
            return true;
    return false;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* -1 if the text is no version. */
static long model_version(const char *text)
{
    while (is_blank(*text))
        text++;
    text += *text == 'v';
    size_t length = strlen(text), last = 0;
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    if (!has_version_shape(text, length))
        return -1;
    long parts[3] = {0};
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.')
            last++;
        else
            parts[last] = parts[last] * 10 + text[i] - '0';
    }
    long version = parts[0] * 10000 + parts[1] * 100 + parts[2];
    while (last < 2 && model_is_release((uint32_t)version + 1))
        version++;
    return version;
}

static uint32_t nearest_release(long version)
{
    int i = MODEL_RELEASE_COUNT - 1;
    while (model_releases[i] > version)
        i--;
    return model_releases[i];
}

static void names_the_version(dc_case *c, dc_release release, long version)
{
    DC_CHECK(c, release.version == version && release.exact);
    DC_CHECK(c, release.known == model_is_release(release.version));
    uint32_t nearest = nearest_release(version);
    DC_CHECK(c, release.series->first <= nearest && nearest <= release.series->last);
    dc_release again;
    DC_CHECK(c, dc_release_parse(dc_release_spell(release.version).text, &again) == DC_OK);
    DC_CHECK(c, again.version == version);
}

/* With no metadata: the newest release whose interface is not newer than the one given. */
static void guesses_from_the_interface(dc_case *c, dc_release release, uint64_t interface)
{
    int i = MODEL_RELEASE_COUNT - 1;
    while (i > 0 && model_interface_version(model_releases[i]) > interface)
        i--;
    DC_CHECK(c, release.version == model_releases[i] && release.series->last == release.version);
    DC_CHECK(c, release.known == (model_interface_version(model_releases[i]) == interface));
    DC_CHECK(c, !release.exact);
    dc_dialect dialect = release.series->dialect;
    DC_CHECK(c, dc_dialect_guess(interface, NULL) ==
                    (dialect == DC_DIALECT_ZERO ? DC_DIALECT_TYPE_ONLY : dialect));
}

DC_PROPERTY(release_parse, 20000)
{
    uint32_t near = model_releases[dc_draw(c, "interface of release", MODEL_RELEASE_COUNT - 1)];
    uint64_t interface = model_interface_version(near) + dc_draw(c, "interface offset", 2) - 1;
    const char *text = dc_draw_rest(c, "text", NULL);
    long version = model_version(text);
    dc_cover(c, "a release", version > 0 && model_is_release((uint32_t)version));
    dc_cover(c, "one too old", version >= 0 && version < 20900);
    dc_cover(c, "one too new", version > 50101);

    dc_release parsed = {0}, detected = dc_release_detect(interface, text);
    dc_status status = dc_release_parse(text, &parsed);
    DC_CHECK(c, status == (version < 0 ? DC_ERR_SYNTAX : version < 20900 ? DC_ERR_RANGE : DC_OK));
    if (status == DC_OK) {
        names_the_version(c, parsed, version);
        names_the_version(c, detected, version);
    } else {
        DC_CHECK(c, !parsed.series);
        guesses_from_the_interface(c, detected, interface);
    }
    guesses_from_the_interface(c, dc_release_detect(interface, NULL), interface);
}
