load("//bazel:cc.bzl", "dc_binary", "dc_library")
load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "scenario",
    srcs = [
        "scenario.c",
        "trace.c",
    ],
    hdrs = [
        "scenario.h",
        "trace.h",
    ],
    deps = [
        "//src/conform/program",
        "//src/tool:abi",
    ],
)

dc_library(
    name = "player",
    srcs = ["player.c"],
    hdrs = ["player.h"],
    deps = [
        ":scenario",
        "//src/inprocess/tool:table",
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
    deps = [":scenario"],
)

embedded_files(
    name = "embedded",
    files = {
        "dc_abi_header": "//src/tool:abi.h",
        "dc_child_library": "libchild.so",
        "dc_reproducer_template": "reproducer.c.in",
    },
)

MODULES = [
    "campaign",
    "causes",
    "child",
    "conform",
    "exports",
    "host",
    "judge",
    "judge_chain",
    "junit",
    "library",
    "listing",
    "outcome",
    "output",
    "reproducer",
    "rounds",
    "stage",
    "supervise",
]

dc_library(
    name = "conform",
    srcs = [module + ".c" for module in MODULES] + [
        "embedded.c",
        "embedded.h",
    ],
    hdrs = [module + ".h" for module in MODULES],
    linkopts = [
        "-pthread",
        "-lrt",
    ],
    deps = [
        ":plan",
        ":player",
        ":replay",
        "//src/base/system",
        "//src/base/text",
        "//src/command/ci",
        "//src/command/verdict",
        "//src/conform/cases",
    ],
)
