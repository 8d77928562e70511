"""One property, three drivers: Criterion, libFuzzer and AFL++. See docs/suite.md."""

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//props:properties.bzl", "JOB_PROPERTIES", "PROPERTIES")
load(":cc.bzl", "dc_binary", "dc_library", "dc_test")

_ALL_PROPERTIES = PROPERTIES | JOB_PROPERTIES

# AFL++'s compiler would swap this in for -fsanitize=fuzzer, but it does not read the file in which
# Bazel passes link options.
FUZZER_LINKOPTS = select({
    "//fuzz:afl": ["-L/usr/local/lib/afl", "-L/usr/lib/afl", "-lAFLDriver"],
    "//conditions:default": ["-fsanitize=fuzzer"],
})

def dc_properties(name, srcs, deps = [], tags = [], size = "small", **kwargs):
    """A library of properties, and NAME_test, which runs them all under Criterion.

    Args:
      name: the name that props/properties.bzl gives for each of them.
      srcs: files that use DC_PROPERTY, and their private headers.
      deps: what they need besides the engine.
      tags: for the test.
      size: for the test.
      **kwargs: for the library: data, copts, linkopts, target_compatible_with and so on.
    """
    label = "//%s:%s" % (native.package_name(), name)
    listed = [property for property, owner in _ALL_PROPERTIES.items() if owner == label]
    if not listed:
        fail("props/properties.bzl names no property of " + label)
    dc_library(
        name = name,
        testonly = True,
        srcs = srcs,
        alwayslink = True,
        visibility = ["//:users_of_props"],
        deps = deps + ["//src/conform/cases"],
        **kwargs
    )
    dc_test(
        name = name + "_test",
        size = size,
        srcs = ["//props/engine:criterion_main.c"],
        copts = ["'-DDC_LISTED=%s'" % " ".join(["DC_EACH(%s)" % p for p in listed])],
        data = ["//fuzz:%s_samples" % property for property in listed],
        tags = tags,
        deps = [name, "//props/engine"],
    )

def _refuse_strays():
    for path in native.glob(["corpus/**", "dictionaries/**"], allow_empty = True):
        if path.split("/")[1].removesuffix(".dict") not in _ALL_PROPERTIES:
            fail("fuzz/%s belongs to no property in props/properties.bzl" % path)

def dc_fuzz_targets(name):
    """For each property, a test that replays its corpus, and PROPERTY_bin for a fuzzing engine.

    Args:
      name: a group of all the PROPERTY_bin, which link only under --config=asan-libfuzzer or asan-afl.
    """
    _refuse_strays()
    native.config_setting(name = "afl", define_values = {"fuzz_engine": "afl"}, visibility = ["//:users_of_props"])
    for property, library in _ALL_PROPERTIES.items():
        native.filegroup(
            name = property + "_samples",
            srcs = native.glob(
                ["corpus/%s/*" % property, "dictionaries/%s.dict" % property],
                allow_empty = True,
            ),
            visibility = ["//:users_of_props"],
        )
        common = dict(
            data = [property + "_samples"],
            local_defines = ["DC_TARGET=dc_property_" + property],
        )
        cc_test(
            name = property,
            size = "small",
            srcs = ["replay_main.c"],
            deps = [library, "//props/engine"],
            **common
        )
        if property in JOB_PROPERTIES:
            continue
        dc_binary(
            name = property + "_bin",
            testonly = True,
            srcs = ["entry.c"],
            linkopts = FUZZER_LINKOPTS,
            tags = ["manual"],
            deps = [library, "//src/conform/cases"],
            **common
        )
    native.filegroup(
        name = name,
        testonly = True,
        srcs = [property + "_bin" for property in PROPERTIES],
        tags = ["manual"],
    )
