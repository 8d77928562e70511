load("@devcheck_kokkos//:found.bzl", "KOKKOS_HEADERS")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//bazel:cc.bzl", "dc_binary", "dc_library")
load("//bazel:kokkos.bzl", "GPU_KOKKOS_4_REQUIRED", "KOKKOS_LIBRARIES", "kokkos_objects")
load("//bazel:property.bzl", "FUZZER_LINKOPTS")

package(default_visibility = ["//:beyond_src"])

cc_library(
    name = "operation_headers",
    textual_hdrs = glob(["operations/*.hpp"]),
)

cc_library(
    name = "player_headers",
    textual_hdrs = [
        "backend.hpp",
        "player.h",
        "//ref:tour/marks.h",
    ],
)

kokkos_objects(
    name = "operations",
    srcs = glob(["operations/*.cpp"]),
    deps = [":operation_headers"],
)

kokkos_objects(
    name = "player",
    srcs = ["player.cpp"],
    copts = ['-DTOUR_KOKKOS_HEADERS="%s"' % KOKKOS_HEADERS],
    deps = [
        ":operation_headers",
        ":player_headers",
        "//gpu_tests/scenario:common",
    ],
)

dc_library(
    name = "known_file",
    srcs = ["known_file.c"],
    hdrs = ["known_file.h"],
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
    ],
)

# The C in this package needs a player, and no Kokkos.
dc_library(
    name = "properties",
    srcs = [
        "fuzzer/live.c",
        "fuzzer/live.h",
        "fuzzer/program.c",
        "fuzzer/program.h",
        "fuzzer/programs_prop.c",
        "fuzzer/settings_prop.c",
        "start.c",
    ],
    hdrs = [
        "fuzzer/properties.h",
        "player.h",
        "start.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":known_file",
        "//ref",
        "//src/base/text",
        "//src/conform/cases",
        "//src/inprocess/runtime",
    ],
)

dc_library(
    name = "main",
    srcs = [
        "fuzzer/campaign.c",
        "fuzzer/campaign.h",
        "main.c",
    ],
    deps = [
        ":properties",
        "//props/engine:isolate",
        "//src/base/system",
        "//src/base/text",
        "//src/conform/cases",
    ],
)

cc_binary(
    name = "tour_kokkos",
    srcs = [
        ":operations",
        ":player",
    ],
    target_compatible_with = GPU_KOKKOS_4_REQUIRED,
    deps = [":main"] + KOKKOS_LIBRARIES,
)

# These link only under --config=asan-libfuzzer or asan-afl.
[dc_binary(
    name = property + "_bin",
    srcs = [
        ":operations",
        ":player",
        "//fuzz:entry.c",
    ],
    linkopts = FUZZER_LINKOPTS,
    local_defines = ["DC_TARGET=dc_property_" + property],
    tags = ["manual"],
    target_compatible_with = GPU_KOKKOS_4_REQUIRED,
    deps = [
        ":properties",
        "//src/conform/cases",
    ] + KOKKOS_LIBRARIES,
) for property in [
    "kokkos_programs",
    "kokkos_settings",
]]

# What is installed for CMake, by directory.
filegroup(
    name = "sources",
    srcs = [
        "CMakeLists.txt",
        "backend.hpp",
        "player.cpp",
        "player.h",
    ],
)

filegroup(
    name = "operation_sources",
    srcs = glob(["operations/*"]),
)

filegroup(
    name = "known",
    srcs = glob(["known/*.txt"]),
)
