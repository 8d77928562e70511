#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "ref/suppress/suppress.h"

static const dc_frame stack[] = {
    {"Kokkos::fence", "/k/Kokkos_Core.cpp", 800, "/lib/libkokkoscore.so.4", 8},
    {"solver::step", "/src/lib/solver.cpp", 42, "/build/libsolver.so", 16},
    {"main", "/src/tests/cg.cpp", 7, "/build/cg", 32},
};

static const dc_suppress_finding fence = {.rule = "default-instance",
                                          .label = "halo",
                                          .region = "solve",
                                          .program = "/build/cg",
                                          .stack = stack,
                                          .depth = 3,
                                          .site = &stack[1]};

static size_t read_entries(const char *text, dc_suppression *out)
{
    dc_suppress_reader reader = {.rest = {text, strlen(text)}};
    size_t count = 0;
    while (dc_suppress_read(&reader, &out[count]) == DC_OK)
        count++;
    cr_assert(count > 0 && reader.rest.length == 0, "%s", text);
    return count;
}

Test(suppress_match, every_line_of_an_entry_must_hold)
{
    static const struct {
        const char *text;
        bool matches, matches_bare; /* the fence; a finding with nothing but the rule */
    } rows[] = {
        {"[default-instance]", true, true},
        {"[far-gpu]", false, false},
        {"[*]\nlabel=h*", true, false},
        {"[*]\nlabel=solve", false, false},
        {"[*]\nregion=solve", true, false},
        {"[*]\nregion=halo", false, false},
        {"[*]\nprogram=cg", true, false},
        {"[*]\nprogram=g", false, false},
        {"[*]\nfunction=*", true, false},
        {"[*]\nfunction=solver::step", true, false},
        {"[*]\nfunction=main", false, false},
        {"[*]\nfile=lib/*.cpp", true, false},
        {"[*]\nfile=cg.cpp", false, false},
        {"[*]\nframe=main\nframe=Kokkos_Core.cpp\nframe=libsolver.so", true, false},
        {"[*]\nframe=main\nframe=other", false, false},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_suppression entry;
        read_entries(rows[i].text, &entry);
        cr_expect_eq(dc_suppress_matches(&entry, &fence), rows[i].matches, "%s", rows[i].text);
        cr_expect_eq(dc_suppress_matches(&entry, &(dc_suppress_finding){.rule = fence.rule}),
                     rows[i].matches_bare, "%s", rows[i].text);
    }
}

/* The findings are "a" at lines 1, 2, 1 and 2, and "b" at line 3. Each is spelt as the number of
 * the entry that took it, or "-", or "!" if an entry allowed too few sites. Then come the entries,
 * each as the sites that it found, or "u" if it is unused. */
Test(suppress_match, an_entry_covers_no_more_sites_than_it_allows)
{
    static const char *const rows[][2] = {
        {"[*]", "00000 0"},
        {"[*]\nlabel=c\n[*]\nlabel=b", "----1 u0"},
        {"[*]\nlabel=a\nsites=2", "0000- 2"},
        {"[*]\nlabel=a\nsites=1\n[*]\nlabel=b\nsites=1", "!!!!1 21"},
        {"[*]\nlabel=b\nsites=1\n[*]\nsites=1", "!!!!0 12"},
        {"[*]\nsites=2", "!!!!! 3"},
        {"[*]\nsites=2\n[*]\nlabel=b", "00001 20"},
        {"[*]\nsites=1\n[*]\nlabel=b", "!!!!1 20"},
        {"[*]\nsites=2\n[*]\nsites=3", "11111 33"},
        {"[*]\nsites=3\n[*]\nsites=3", "00000 30"},
        {"[*]\n[*]", "00000 00"},
    };
    for (size_t row = 0; row < DC_COUNT(rows); row++) {
        dc_frame frames[5];
        const dc_suppress_finding *room[5];
        dc_suppress_finding findings[5];
        for (size_t i = 0; i < 5; i++) {
            frames[i] = (dc_frame){"f", "f.c", "12123"[i] - '0', "app", (int64_t)i};
            findings[i] = (dc_suppress_finding){fence.rule, i < 4 ? "a" : "b", .site = &frames[i]};
        }
        dc_suppression entries[3] = {0};
        size_t count = read_entries(rows[row][0], entries);
        entries[0].matched = true;
        entries[0].sites_found = 1;
        entries[count] = (dc_suppression){.sites_allowed = row % 2, .matched = true};
        dc_suppress_apply(entries, count, findings, 5, room);
        cr_expect(entries[count].matched, "one past the last was applied");

        char spelt[16] = "";
        for (size_t i = 0; i < 5; i++) {
            const dc_suppression *taker = findings[i].suppressed_by;
            spelt[i] = "012-!"[taker ? taker - entries : 3 + (findings[i].exceeded != NULL)];
        }
        spelt[5] = ' ';
        for (size_t i = 0; i < count; i++)
            spelt[6 + i] = "0123u"[entries[i].matched ? entries[i].sites_found : 4];
        cr_expect_str_eq(spelt, rows[row][1], "%s gives %s", rows[row][0], spelt);
    }
}

Test(suppress_match, a_site_with_no_name_goes_by_its_whole_stack)
{
    dc_frame one[] = {
        {"Kokkos::f", NULL, -1, "k", 1}, {NULL, NULL, -1, "app", 1}, {NULL, NULL, -1, "app", 2}};
    dc_frame other[] = {one[0], one[1], one[2]};
    dc_suppress_finding a = {.stack = one, .depth = 3, .site = &one[1]};
    dc_suppress_finding b = {.stack = other, .depth = 3, .site = &other[1]}, none = {0};
    cr_expect(dc_suppress_is_same_site(&a, &b) && dc_suppress_is_same_site(&none, &none));
    cr_expect(!dc_suppress_is_same_site(&a, &none));
    for (size_t i = 0; i < 3; i++) {
        other[i].offset++;
        cr_expect(!dc_suppress_is_same_site(&a, &b));
        other[i].offset--;
    }
    b.depth = 2;
    cr_expect(!dc_suppress_is_same_site(&a, &b) && !dc_suppress_is_same_site(&b, &a));
    one[1].function = other[1].function = "f";
    cr_expect(dc_suppress_is_same_site(&a, &b));
}

static const char *baseline_of(dc_suppress_finding finding)
{
    static char spelt[128];
    dc_suppress_baseline baseline;
    if (dc_suppress_baseline_of(&finding, &baseline) != DC_OK)
        return "none";
    char *end = spelt;
    for (size_t key = 0; key < DC_COUNT(baseline.values); key++)
        if (baseline.values[key])
            end += sprintf(end, "%s=%s ", dc_suppress_key_names[key], baseline.values[key]);
    stpcpy(end, baseline.limits_sites ? "sites" : "");
    return spelt;
}

Test(suppress_baseline, names_the_site_and_nothing_that_moves)
{
    const char *rule = fence.rule;
    cr_expect_str_eq(baseline_of(fence), "label=halo function=solver::step file=solver.cpp sites");
    const struct {
        dc_suppress_finding finding;
        const char *expected;
    } rows[] = {
        {{rule, "a", .program = "/b/cg", .site = &(dc_frame){.function = "s::f"}},
         "label=a function=s::f sites"},
        {{rule, "a", .program = "/b/cg", .site = &(dc_frame){.function = "main"}},
         "label=a program=cg function=main sites"},
        {{rule, "a", .program = "/b/cg", .site = &stack[2]},
         "label=a function=main file=cg.cpp sites"},
        {{rule, "a", .program = "/b/cg", .site = &(dc_frame){0}}, "label=a program=cg sites"},
        {{rule, "a", .program = "cg"}, "label=a program=cg "},
        {{rule, .label = "f()::<lambda(int)>"}, "label=f()::<lambda(int)> "},
        {{rule, .site = &stack[2]}, "function=main file=cg.cpp sites"},
        {{rule, .program = "cg"}, "none"},
        {{"gpu-shared", .program = "cg"}, ""},
        {{"no-such-rule", .label = "a"}, ""},
        {{"fence-without-device", "a", .site = &stack[1]}, ""},
        {{"kernel-without-device", "a", .site = &stack[1]}, ""},
        {{"type-in-device-field", "a", .site = &stack[1]}, ""},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++)
        cr_expect_str_eq(baseline_of(rows[i].finding), rows[i].expected, "row %zu", i);
}

Test(suppress_baseline, a_warning_about_placement_is_no_defect_of_kokkos)
{
    cr_expect_not(dc_suppress_is_kokkos_defect("far-gpu"));
}

Test(suppress_baseline, leaves_out_a_label_that_is_a_lambdas_type)
{
    static const char *const moving[] = {"main()::<lambda(int)>",
                                         "main::{lambda(int)#2}",
                                         "(lambda at a.cpp:3:9)",
                                         "17__nv_dl_wrapper_tI",
                                         "__nv_hdl_wrapper_t<false>",
                                         "Z4mainEUliE_",
                                         "Z4mainE3$_0"};
    static const char *const fixed[] = {"lambda", "Zero", "aEUl", ""};
    dc_suppress_finding finding = fence;
    for (size_t i = 0; i < DC_COUNT(moving) + DC_COUNT(fixed); i++) {
        finding.label = i < DC_COUNT(moving) ? moving[i] : fixed[i - DC_COUNT(moving)];
        cr_expect_eq(!strstr(baseline_of(finding), "label="), i < DC_COUNT(moving), "%s",
                     finding.label);
    }
}

Test(frame, the_call_site_is_the_first_frame_of_the_users)
{
    cr_expect_eq(dc_frame_call_site(stack, 3), &stack[1]);
    cr_expect_null(dc_frame_call_site(stack, 1));
    static const dc_frame foreign[] = {
        {.function = "Kokkos::Impl::f"},
        {.function = "fence_internal"},
        {.function = "hipLaunchKernel"},
        {.function = "_ZN6Kokkos4Impl1fEv"},
        {.function = "f", .file = "/k/Kokkos_Cuda.cpp"},
        {.module = "/p/libdevcheck.so"},
        {.module = "ld-linux-x86-64.so.2"},
        {.module = "/lib/libc.so.6"},
    };
    cr_expect_null(dc_frame_call_site(foreign, DC_COUNT(foreign)));
    static const dc_frame users[] = {
        {.function = "KokkosBlas::axpy"},
        {.function = "my::Kokkos::f"},
        {.file = "/Kokkos_app/main.cpp"},
        {.module = "/lib/libcg.so"},
        {0},
    };
    for (size_t i = 0; i < DC_COUNT(users); i++)
        cr_expect_eq(dc_frame_call_site(&users[i], 1), &users[i], "row %zu", i);
}

Test(frame, a_site_is_its_line_or_else_its_place_in_a_function_or_module)
{
    static const struct {
        dc_frame a, b;
        bool same;
    } rows[] = {
        {{"f", "a.c", 1, "x", 1}, {"f", "a.c", 1, "y", 2}, true},
        {{"f", "a.c", 1, "x", 1}, {"f", "a.c", 2, "x", 1}, false},
        {{"f", "a.c", 1, "x", 1}, {"f", "b.c", 1, "x", 1}, false},
        {{"f", "a.c", 1, "x", 1}, {"g", "a.c", 1, "x", 1}, false},
        {{"f", NULL, -1, "x", 1}, {"f", NULL, -1, "y", 1}, true},
        {{"f", NULL, -1, "x", 1}, {"f", NULL, -1, "x", 2}, false},
        {{NULL, NULL, -1, "x", 1}, {NULL, NULL, -1, "x", 1}, true},
        {{NULL, NULL, -1, "x", 1}, {NULL, NULL, -1, "y", 1}, false},
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        cr_expect_eq(dc_frame_is_same_site(&rows[i].a, &rows[i].b), rows[i].same, "row %zu", i);
        cr_expect_eq(dc_frame_is_same_site(&rows[i].b, &rows[i].a), rows[i].same, "row %zu", i);
    }
    cr_expect(dc_frame_is_same_site(NULL, NULL));
    cr_expect(!dc_frame_is_same_site(stack, NULL) && !dc_frame_is_same_site(NULL, stack));
}
