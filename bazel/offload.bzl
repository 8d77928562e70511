"""Builds code for SYCL, OpenMP target or OpenACC with that runtime's own compiler."""

load("@devcheck_offload//:found.bzl", "COMPILERS")
load("//bazel/detect:found.bzl", "required")

def offload_library(name, src, runtime, hdrs = [], **kwargs):
    """A shared library from one source file. It is skipped where there is no such compiler.

    Args:
      name: the library's file name.
      src: its source.
      runtime: "sycl", "openmp" or "openacc".
      hdrs: the project's headers that it includes.
      **kwargs: for the genrule.
    """
    native.genrule(
        name = name.replace(".", "_"),
        srcs = [src] + hdrs,
        outs = [name],
        cmd = "%s -O1 -Wall -I. -fPIC -shared $(location %s) -o $@" %
              (COMPILERS.get(runtime, "false").replace("$", "$$"), src),
        target_compatible_with = required(runtime in COMPILERS),
        **kwargs
    )
