load("@devcheck_cuda//:found.bzl", "CUDA_MAJOR", CUDA = "FOUND", CUDA_REQUIRED = "REQUIRED")
load("@devcheck_rocm//:found.bzl", "HIP_MAJOR", HIP_REQUIRED = "REQUIRED")
load("//bazel:cc.bzl", "dc_library")
load(":stand_in.bzl", "auditor", "calls", "missing_calls", "stand_in")

package(default_visibility = ["//:users_of_src"])

CUDA_RELEASES = [
    12,
    13,
]

HIP_RELEASES = [
    5,
    6,
    7,
]

# Those that go with this machine's headers.
CUDA_RELEASE = CUDA_MAJOR if CUDA_MAJOR in CUDA_RELEASES else CUDA_RELEASES[-1]

HIP_RELEASE = HIP_MAJOR if HIP_MAJOR in HIP_RELEASES else HIP_RELEASES[-1]

# Tests put src/sim/cuda, or src/sim/hip, first in LD_LIBRARY_PATH; sim.sh does.
filegroup(
    name = "cuda",
    srcs = [
        "cuda/libcuda.so.1",
        "cuda/libdevcheck_sim.so",
        "cuda/libnvidia-ml.so.1",
    ] + [
        "cuda/%s.so.%d" % (library, major)
        for library in [
            "libcudart",
            "libcupti",
        ]
        for major in CUDA_RELEASES
    ],
)

filegroup(
    name = "hip",
    srcs = [
        "hip/libdevcheck_sim.so",
        "hip/librocm_smi64.so.7",
    ] + ["hip/libamdhip64.so.%d" % major for major in HIP_RELEASES],
)

filegroup(
    name = "cuda_if_built",
    srcs = [":cuda"] if CUDA else [],
)

[auditor(name = vendor + "/libdevcheck_sim.so") for vendor in [
    "cuda",
    "hip",
]]

dc_library(
    name = "model",
    srcs = glob(
        ["model/*.c"],
        exclude = ["model/missing.c"],
    ),
    hdrs = glob(["model/*.h"]),
    linkopts = [
        "-ldl",
        "-pthread",
    ],
)

dc_library(
    name = "cuda_private",
    srcs = ["cuda/private.c"],
    hdrs = glob(["cuda/*.h"]),
    target_compatible_with = CUDA_REQUIRED,
    deps = [
        ":model",
        "@devcheck_cuda//:headers",
    ],
)

[calls(
    name = "cuda_%s_per_thread" % part,
    srcs = ["cuda/%s_work.c" % part],
    local_defines = ["CUDA_API_PER_THREAD_DEFAULT_STREAM"],
    deps = [":cuda_private"],
) for part in [
    "driver",
    "runtime",
]]

[missing_calls(
    name = "missing_" + part,
    headers = "@devcheck_cuda//:call_names",
    pattern = pattern,
    target_compatible_with = CUDA_REQUIRED,
) for part, pattern in [
    ("driver", r"DRIVER_TRACE_CBID_(cu\w+) *="),
    ("runtime", r"RUNTIME_TRACE_CBID_(\w*cuda\w+)_v[0-9]{4,} *="),
    ("cupti", r"CUPTIAPI (cupti\w+)\("),
]]

stand_in(
    name = "cuda/libcuda.so.1",
    srcs = glob(["cuda/driver_*.c"]),
    deps = [
        ":cuda_driver_per_thread",
        ":cuda_private",
        ":missing_driver",
    ],
)

calls(
    name = "cuda_runtime_calls",
    srcs = glob(
        ["cuda/runtime_*.c"],
        exclude = ["cuda/runtime_release.c"],
    ),
    deps = [
        ":cuda_private",
        ":cuda_runtime_per_thread",
    ],
)

[calls(
    name = "cuda_runtime_%d" % major,
    srcs = ["cuda/runtime_release.c"],
    local_defines = ["SIM_MAJOR=%d" % major],
    deps = [
        ":cuda_private",
        ":cuda_runtime_calls",
    ],
) for major in CUDA_RELEASES]

alias(
    name = "static_cuda_runtime",
    actual = ":cuda_runtime_%d" % CUDA_RELEASE,
)

[stand_in(
    name = "cuda/libcudart.so.%d" % major,
    versions = ["libcudart.so.%d" % major],
    deps = [
        ":cuda_runtime_%d" % major,
        ":missing_runtime",
    ],
) for major in CUDA_RELEASES]

calls(
    name = "cupti_calls",
    srcs = ["cuda/cupti.c"],
    deps = [":cuda_private"],
)

[stand_in(
    name = "cuda/libcupti.so.%d" % major,
    versions = ["libcupti.so.%d" % major],
    deps = [
        ":cupti_calls",
        ":missing_cupti",
    ],
) for major in CUDA_RELEASES]

stand_in(
    name = "cuda/libnvidia-ml.so.1",
    srcs = ["cuda/nvml.c"],
    deps = [":model"],
)

calls(
    name = "hip_per_thread",
    srcs = ["hip/work.c"],
    hdrs = ["hip/runtime.h"],
    local_defines = ["SIM_PER_THREAD"],
    deps = [":model"],
)

calls(
    name = "hip_calls",
    srcs = glob(
        ["hip/*.c"],
        exclude = [
            "hip/release.c",
            "hip/smi.c",
        ],
    ),
    deps = [
        ":hip_per_thread",
        ":model",
    ],
)

missing_calls(
    name = "missing_hip",
    headers = "@devcheck_rocm//:call_names",
    pattern = r"hipError_t (hip\w+) *\(",
)

[stand_in(
    name = "hip/libamdhip64.so.%d" % major,
    srcs = ["hip/release.c"],
    local_defines = ["SIM_MAJOR=%d" % major],
    versions = ["hip_%d.%d" % (first, second) for first in range(4, 8) for second in range(16)],
    deps = [
        ":hip_calls",
        ":missing_hip",
    ],
) for major in HIP_RELEASES]

stand_in(
    name = "hip/librocm_smi64.so.7",
    srcs = ["hip/smi.c"],
    deps = [":model"],
)

# For C programs that run on a stand-in only.
dc_library(
    name = "cuda_runtime",
    srcs = ["cuda/libcudart.so.%d" % CUDA_RELEASE],
    hdrs = ["gpu.h"],
    data = [":cuda"],
    deps = [
        "//ref",
        "@devcheck_cuda//:headers",
    ],
)

dc_library(
    name = "hip_runtime",
    srcs = ["hip/libamdhip64.so.%d" % HIP_RELEASE],
    hdrs = ["gpu.h"],
    data = [":hip"],
    defines = ["SIM_HIP"],
    target_compatible_with = HIP_REQUIRED,
    deps = [
        "//ref",
        "@devcheck_rocm//:headers",
    ],
)

exports_files(["gpu.h"])
