"""The C rules with this project's dialect, which must hold in other workspaces too."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

def _c11(kwargs):
    return dict(kwargs, copts = ["-std=c11", "-D_GNU_SOURCE"] + kwargs.get("copts", []))

def dc_library(name, **kwargs):
    cc_library(name = name, linkstatic = True, **_c11(kwargs))

def dc_binary(name, **kwargs):
    cc_binary(name = name, **_c11(kwargs))

def dc_test(name, deps = [], size = "small", **kwargs):
    """A Criterion test."""
    cc_test(name = name, size = size, deps = deps + [Label("//tests/harness:criterion"), "@devcheck_criterion"], **_c11(kwargs))

def dc_shared_library(name, exports = Label("//bazel:tool_exports.map"), linkopts = [], **kwargs):
    """A library for loading into another program, which exports only what a version script lists.

    It is never unmapped, because its exit and fork handlers outlive a dlclose.
    """
    dc_binary(
        name = name,
        linkshared = True,
        additional_linker_inputs = [exports],
        linkopts = linkopts + [
            "-Wl,--version-script=$(location %s)" % exports,
            "-Wl,-z,nodelete",
        ],
        **kwargs
    )
