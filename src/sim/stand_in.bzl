"""The stand-in libraries, under their vendors' names."""

load("//bazel:cc.bzl", "dc_library", "dc_shared_library")

# The vendors' headers do not declare their hidden and older calls.
_COPTS = ["-Wno-missing-prototypes"]

def calls(name, **kwargs):
    """Some of a stand-in's calls. Nothing refers to them, so all are linked."""
    dc_library(name = name, copts = _COPTS, alwayslink = True, **kwargs)

def missing_calls(name, headers, pattern, **kwargs):
    """Calls that stop the program, for each name in a vendor's headers that is not simulated.

    Args:
      name: of the library.
      headers: the label of the headers.
      pattern: an extended regular expression whose first group is a call's name.
      **kwargs: for the rules.
    """
    native.genrule(
        name = name + "_list",
        srcs = [headers],
        outs = [name + ".def"],
        cmd = "sed -nE 's/.*%s.*/CALL(\\1)/p' $(SRCS) /dev/null | LC_ALL=C sort -u >$@" % pattern,
        **kwargs
    )
    dc_library(
        name = name,
        srcs = ["model/missing.c"],
        textual_hdrs = [name + ".def"],
        copts = _COPTS + ["-O0", "-U_FORTIFY_SOURCE"],
        local_defines = ["SIM_CALL_LIST=\\\"%s/%s.def\\\"" % (native.package_name(), name)],
        deps = [":model"],
        alwayslink = True,
        **kwargs
    )

def stand_in(name, versions = [], **kwargs):
    """Builds DIRECTORY/SONAME.

    Args:
      name: that path.
      versions: the symbol versions that programs linked with the real library ask for. The loader
        wants each to exist, and then accepts a symbol that has none.
      **kwargs: for the cc_binary.
    """
    script = "STAND_IN { local: sim_*; };" + "".join([" %s {};" % v for v in versions])
    native.genrule(
        name = name + "_exports",
        outs = [name + ".map"],
        cmd = "echo '%s' >$@" % script,
    )
    dc_shared_library(
        name = name,
        copts = _COPTS,
        exports = name + ".map",
        linkopts = ["-Wl,-soname," + name.split("/")[-1], "-Wl,-Bsymbolic"],
        **kwargs
    )

def auditor(name):
    """The library that leads the loader to the stand-ins beside it.

    It is loaded apart from the program, where a sanitizer's runtime is out of reach.
    """
    dc_shared_library(
        name = name,
        srcs = native.glob(["loader/*.c", "loader/*.h", "model/process.*"]),
        copts = ["-fno-sanitize=all"],
        exports = "loader/exports.map",
        linkopts = ["-fno-sanitize=all"],
    )
