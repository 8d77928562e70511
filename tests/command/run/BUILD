load("@devcheck_mpi//:found.bzl", "LAUNCHERS")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_shared_library", "dc_test")

dc_shared_library(
    name = "libprinting_tool.so",
    testonly = True,
    srcs = ["printing_tool.c"],
    deps = ["//src/tool:abi"],
)

dc_shared_library(
    name = "threaded/libnvidia-ml.so.1",
    testonly = True,
    srcs = ["threaded_nvml.c"],
    linkopts = ["-pthread"],
)

# Any command: its streams, signals, status and environment, and the run directory.
sh_test(
    name = "command_test",
    size = "small",
    srcs = ["command_test.sh"],
    data = [
        ":threaded/libnvidia-ml.so.1",
        "//src/cli:devcheck",
    ],
    deps = ["//tests/harness"],
)

sh_test(
    name = "kokkos_test",
    size = "small",
    srcs = ["kokkos_test.sh"],
    data = [
        ":libprinting_tool.so",
        "//examples/heat",
        "//packaging:runtime",
        "//src/cli:devcheck",
    ],
    deps = ["//tests/harness"],
)

sh_test(
    name = "simulated_job_test",
    srcs = ["simulated_job_test.sh"],
    data = [
        ":libprinting_tool.so",
        "//gpu_tests/sim:cuda_app",
        "//gpu_tests/sim:static_cuda_app",
        "//src/cli:devcheck",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)

[sh_test(
    name = kind + "_test",
    srcs = ["other_nodes_test.sh"],
    data = [
        "//examples/heat",
        "//src/cli:devcheck",
    ],
    env = {
        "KIND": kind,
        "LAUNCHER": launcher,
    },
    target_compatible_with = [] if launcher else ["@platforms//:incompatible"],
    deps = ["//tests/harness"],
) for kind, launcher in LAUNCHERS.items()]

dc_test(
    name = "cpus_test",
    srcs = ["cpus_test.c"],
    deps = ["//src/inprocess/checker:cpus"],
)

dc_binary(
    name = "listener",
    testonly = True,
    srcs = ["listener.c"],
)

dc_test(
    name = "signals_test",
    srcs = ["signals_test.c"],
    data = [
        ":listener",
        "//src/cli:devcheck",
    ],
)

dc_test(
    name = "injection_test",
    srcs = ["injection_test.c"],
    deps = ["//src/command/run"],
)

sh_test(
    name = "interim_test",
    size = "small",
    timeout = "moderate",
    srcs = ["interim_test.sh"],
    data = [
        "//gpu_tests/sim:cuda_app",
        "//src/cli:devcheck",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
