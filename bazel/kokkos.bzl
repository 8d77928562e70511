"""Programs that use the installed Kokkos."""

load("@devcheck_kokkos//:found.bzl", "KOKKOS_COMPILER", "KOKKOS_COPTS", "REQUIRED")
load(":device.bzl", "device_object")

def kokkos_binary(name, src, deps = [], target_compatible_with = [], **kwargs):
    """A C++ program, compiled with nvcc or hipcc if that Kokkos needs it. Skipped without Kokkos.

    Args:
      name: the program.
      src: its one source file that includes Kokkos.
      deps: C and C++ libraries.
      target_compatible_with: further needs.
      **kwargs: for cc_binary.
    """
    deps = deps + ["@devcheck_kokkos//:kokkos"]
    needs = target_compatible_with or REQUIRED
    if KOKKOS_COMPILER:
        device_object(
            name = name + "_object",
            src = src,
            command = KOKKOS_COMPILER["command"] + KOKKOS_COPTS,
            env = KOKKOS_COMPILER["env"],
            deps = deps,
            target_compatible_with = needs,
            testonly = kwargs.get("testonly"),
        )
    native.cc_binary(
        name = name,
        srcs = [name + "_object" if KOKKOS_COMPILER else src],
        copts = [] if KOKKOS_COMPILER else KOKKOS_COPTS + ["-Wall", "-Wextra", "-Werror"],
        deps = deps,
        target_compatible_with = needs,
        **kwargs
    )
