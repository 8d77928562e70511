"""Holds a Kokkos tool to `devcheck conform`, in any workspace. See docs/conform.md."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_shell//shell:sh_test.bzl", "sh_test")

_DRIVERS = {
    "afl": ["-L/usr/local/lib/afl", "-L/usr/lib/afl", "-lAFLDriver"],
    "libfuzzer": ["-fsanitize=fuzzer"],
}

def _quoted(word):
    return "'%s'" % word.replace("'", "'\\''")

def devcheck_conform(
        name,
        tool = None,
        srcs = [],
        deps = [],
        copts = [],
        env = {},
        options = [],
        data = [],
        size = "medium",
        **kwargs):
    """Declares the test NAME and, given sources, two fuzz targets, which are tagged manual.

    NAME_libfuzzer builds with --repo_env=CC=clang, and NAME_afl with --repo_env=CC=afl-clang-fast.

    Args:
      name: of the test.
      tool: the shared library; by default libNAME.so, which is built from the sources.
      srcs: the tool's sources.
      deps: what they need.
      copts: for them.
      env: variables for the tool; a value may hold $(rootpath FILE) for a file in `data`.
      options: further words for `devcheck conform`, such as ["--allow", "tool-leak"].
      data: files that the tool reads.
      size: of the test.
      **kwargs: for the test: tags, timeout and so on.
    """
    if not tool and not srcs:
        fail("devcheck_conform needs `tool`, `srcs` or both")
    sources = dict(srcs = srcs, deps = deps, copts = copts, testonly = True)
    if not tool:
        tool = "lib%s.so" % name
        cc_binary(name = tool, linkshared = True, **sources)

    devcheck = Label("//src/cli:devcheck")
    words = ["--env=%s=%s" % setting for setting in env.items()] + options
    sh_test(
        name = name,
        size = size,
        srcs = [Label("//src/conform:run_test.sh")],
        args = ["$(rootpath %s)" % file for file in (devcheck, tool)] + [_quoted(w) for w in words],
        data = [devcheck, tool] + data,
        **kwargs
    )
    sources["deps"] = deps + [Label("//src/conform:fuzz_entry")]
    sources["copts"] = copts + ["-g", "-fsanitize=fuzzer-no-link", "-fsanitize=address"]
    for engine, driver in _DRIVERS.items() if srcs else []:
        cc_binary(
            name = "%s_%s" % (name, engine),
            data = data,
            env = env,
            linkopts = driver + ["-fsanitize=address"],
            tags = ["manual"],
            **sources
        )
