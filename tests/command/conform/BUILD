load("@devcheck_kokkos//:found.bzl", "KOKKOS_VERSION")
load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_shared_library", "dc_test")
load("//bazel:conform.bzl", "devcheck_conform")

dc_test(
    name = "plan_test",
    srcs = ["plan_test.c"],
    deps = ["//src/command/conform:plan"],
)

# Our own tools are held to the same rules as anyone's.
devcheck_conform(
    name = "checker_test",
    env = {"DEVCHECK_OUT": "run"},
    options = [
        "--strict",
        "--require=tool-leak,tool-race,tool-bad-output,chain-drops-event,chain-unpaired",
    ],
    tool = "//src/checker:libdevcheck.so",
)

devcheck_conform(
    name = "sampler_test",
    options = [
        "--strict",
        "--require=tool-leak,tool-race,chain-drops-event,chain-unpaired",
    ],
    tool = "//src/sampler:libdevcheck_sampler.so",
)

devcheck_conform(
    name = "sampler_with_fences_test",
    env = {
        "KOKKOS_TOOLS_GLOBALFENCES": "1",
        "KOKKOS_TOOLS_SAMPLER_PROB": "100",
    },
    options = ["--strict"],
    tool = "//src/sampler:libdevcheck_sampler.so",
)

TOOLS = {
    "logger": ["//src/command/conform:scenario"],
    "misspelt": ["//src/tool:abi"],
    "particular": ["//src/tool:abi"],
    "planted": [
        "//ref",
        "//src/base/text",
        "//src/tool:abi",
    ],
    "planted_chain": ["//src/inprocess/tool:chain"],
}

[dc_shared_library(
    name = tool + ".so",
    testonly = True,
    srcs = [tool + ".c"],
    visibility = ["//tools/rules_page:__pkg__"],
    deps = deps,
) for tool, deps in TOOLS.items()]

sh_library(
    name = "conform",
    testonly = True,
    srcs = ["conform.sh"],
    data = [tool + ".so" for tool in TOOLS] + ["//src/cli:devcheck"],
    deps = ["//tests/harness"],
)

[sh_test(
    name = test,
    srcs = [test + ".sh"],
    data = [
        "//examples/tool:CMakeLists.txt",
        "//examples/tool:kernel_counter.c",
        "//tests/frozen:fixtures",
    ],
    deps = [":conform"],
) for test in [
    "calls_test",
    "faults_test",
    "rules_test",
    "usage_test",
]]

sh_test(
    name = "real_kokkos_test",
    srcs = ["real_kokkos_test.sh"],
    args = [str(KOKKOS_VERSION)],
    data = ["//examples/heat"],
    deps = [":conform"],
)
