load("//bazel:cc.bzl", "dc_binary", "dc_library")
load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "scenario",
    srcs = ["scenario.c"],
    hdrs = ["scenario.h"],
    deps = [
        "//src/conform/player:expand",
        "//src/conform/player:rounds",
    ],
)

dc_library(
    name = "replay",
    srcs = ["replay.c"],
    hdrs = ["replay.h"],
    deps = [
        ":scenario",
        "//src/base/text",
        "//src/base/wording",
        "//src/command/verdict",
    ],
)

dc_library(
    name = "plan",
    srcs = [
        "plan.c",
        "simplify.c",
    ],
    hdrs = [
        "plan.h",
        "simplify.h",
    ],
    deps = [
        ":scenario",
        "//src/conform/program:draw",
    ],
)

# The loader runs its look-up functions before a sanitizer would be ready for them.
dc_binary(
    name = "libchild.so",
    srcs = ["child_library.c"],
    copts = ["-fno-sanitize=all"],
    linkopts = ["-s"],
    linkshared = True,
    visibility = ["//visibility:private"],
    deps = ["//src/conform/player"],
)

embedded_files(
    name = "embedded",
    files = {
        "dc_child_library": "libchild.so",
        "dc_embedded_abi_h": "//src/tool:abi.h",
        "dc_embedded_host_c": "//src/conform/player:host.c",
        "dc_embedded_host_h": "//src/conform/player:host.h",
        "dc_embedded_main": "reproducer_main.c.in",
        "dc_embedded_player_c": "//src/conform/player:player.c",
        "dc_embedded_player_h": "//src/conform/player:player.h",
        "dc_embedded_rounds_c": "//src/conform/player:rounds.c",
        "dc_embedded_rounds_h": "//src/conform/player:rounds.h",
    },
)

MODULES = [
    "campaign",
    "causes",
    "child",
    "conform",
    "exports",
    "failure",
    "junit",
    "library",
    "listing",
    "observe",
    "output",
    "recorder",
    "reproducer",
    "stage",
    "supervise",
]

dc_library(
    name = "conform",
    srcs = [module + ".c" for module in MODULES] + [
        "embedded.c",
        "embedded.h",
    ],
    hdrs = [module + ".h" for module in MODULES] + ["notes.h"],
    deps = [
        ":plan",
        ":replay",
        "//src/base/system",
        "//src/base/text",
        "//src/command/ci",
        "//src/command/memory",
        "//src/command/verdict",
        "//src/conform/cases",
        "//src/conform/player:host",
    ],
)
