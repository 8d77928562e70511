"""A stand-in library under its vendor's name."""

load("//bazel:cc.bzl", "dc_shared_library")

# The vendors' headers do not declare their hidden calls and per-thread twins.
STAND_IN_COPTS = ["-Wno-missing-prototypes"]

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
        copts = STAND_IN_COPTS,
        exports = name + ".map",
        linkopts = ["-Wl,-soname," + name.split("/")[-1], "-Wl,-Bsymbolic"],
        **kwargs
    )
