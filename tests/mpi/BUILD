load("@devcheck_cuda//:found.bzl", CUDA = "FOUND")
load("@devcheck_mpi//:found.bzl", "LAUNCHERS")
load("@devcheck_rocm//:found.bzl", HIP = "FOUND")
load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")

# Each MPI runs over another vendor's stand-in, where there are headers for both.
VENDORS = {
    "mpich": "hip" if HIP else "cuda",
    "openmpi": "cuda" if CUDA else "hip",
}

sh_library(
    name = "job",
    testonly = True,
    srcs = ["job.sh"],
    data = [
        "remote_shell.sh",
        "//packaging:runtime",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/command/ps:running",
        "//tests/harness",
    ],
)

[dc_binary(
    name = "guarded_" + mpi,
    testonly = True,
    srcs = ["guarded.c"],
    deps = [
        "//src/sim:%s_runtime" % vendor,
        "//src/guard",
        "@devcheck_mpi//:" + mpi,
    ],
) for mpi, vendor in VENDORS.items()]

[sh_test(
    name = "%s_%s_test" % (mpi, subject),
    srcs = [subject + "_test.sh"],
    args = [
        mpi,
        LAUNCHERS[mpi],
        vendor,
    ],
    data = [
        ":guarded_" + mpi,
        "//gpu_tests/sim:%s_app" % vendor,
    ],
    tags = ["block-network"],
    deps = [":job"],
) for mpi, vendor in VENDORS.items() for subject in [
    "advice",
    "bind",
    "guard",
    "ps",
    "run",
]]

sh_test(
    name = "mismatch_test",
    srcs = ["mismatch_test.sh"],
    args = [
        "openmpi",
        LAUNCHERS["openmpi"],
        VENDORS["mpich"],
    ],
    data = [
        ":guarded_mpich",
        ":guarded_openmpi",
    ],
    tags = ["block-network"],
    deps = [":job"],
)

sh_test(
    name = "slurm_test",
    srcs = ["slurm_test.sh"],
    args = [
        "openmpi",
        "srun",
        VENDORS["openmpi"],
    ],
    data = [
        "slurm.sh",
        ":guarded_openmpi",
        "//:manual",
        "//gpu_tests/sim:%s_app" % VENDORS["openmpi"],
    ],
    env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
    tags = [
        "local",
        "manual",
    ],
    deps = [":job"],
)
