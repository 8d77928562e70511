"""What devcheck takes from the machine, for a WORKSPACE and for MODULE.bazel."""

load("//bazel/detect:cuda.bzl", "detect_cuda")
load("//bazel/detect:elfutils.bzl", "detect_elfutils")
load("//bazel/detect:kokkos.bzl", "detect_kokkos")
load("//bazel/detect:library.bzl", "system_library")
load("//bazel/detect:mpi.bzl", "detect_mpi")
load("//bazel/detect:offload.bzl", "detect_offload")
load("//bazel/detect:rocm.bzl", "detect_rocm")
load(":offline.bzl", "native_shell_rules")

def _detect(_module_ctx = None):
    """Declares a repository for each. One that is missing skips only the targets that need it."""
    system_library(
        name = "devcheck_criterion",
        debian = "libcriterion-dev",
        loss = "the C tests are left out",
        package = "criterion",
    )
    system_library(
        name = "devcheck_hwloc",
        debian = "libhwloc-dev",
        loss = "the devcheck command is left out",
        package = "hwloc",
        prefer_static = True,
    )
    system_library(
        name = "devcheck_jansson",
        debian = "libjansson-dev",
        loss = "the devcheck command is left out",
        package = "jansson",
        prefer_static = True,
    )
    system_library(
        name = "devcheck_level_zero",
        debian = "libze-dev",
        loss = "the test of Intel's GPUs is left out",
        package = "libze_loader",
    )
    detect_offload(name = "devcheck_offload")
    detect_cuda(name = "devcheck_cuda")
    detect_elfutils(name = "devcheck_elfutils")
    detect_kokkos(name = "devcheck_kokkos")
    detect_mpi(name = "devcheck_mpi")
    detect_rocm(name = "devcheck_rocm")

machine = module_extension(implementation = _detect)

def devcheck_dependencies(name = None):  # buildifier: disable=unused-variable
    """For a WORKSPACE.

    Args:
      name: unused.
    """
    native_shell_rules()
    _detect()
