"""Programs that use the installed Kokkos."""

load("@devcheck_kokkos//:found.bzl", "KOKKOS_BACKEND", "KOKKOS_COPTS", "REQUIRED")
load(":device.bzl", "VENDORS", "device_object")

def kokkos_binary(name, src, deps = [], target_compatible_with = [], **kwargs):
    """A C++ program, compiled with nvcc or hipcc if that Kokkos needs it. Skipped without Kokkos.

    Args:
      name: the program.
      src: its one source file that includes Kokkos.
      deps: C and C++ libraries.
      target_compatible_with: the REQUIRED of a further need.
      **kwargs: for cc_binary.
    """
    deps = deps + ["@devcheck_kokkos//:kokkos"]
    vendor = VENDORS.get(KOKKOS_BACKEND)
    needs = target_compatible_with or REQUIRED or (vendor.required if vendor else [])
    if vendor:
        device_object(
            name = name + "_object",
            src = src,
            vendor = KOKKOS_BACKEND,
            copts = KOKKOS_COPTS,
            deps = deps,
            target_compatible_with = needs,
            testonly = kwargs.get("testonly"),
        )
        how = {"deps": deps + [vendor.runtime], "srcs": [name + "_object"]}
    else:
        how = {"copts": KOKKOS_COPTS + ["-Wall", "-Wextra", "-Werror"], "deps": deps, "srcs": [src]}
    native.cc_binary(name = name, target_compatible_with = needs, **(how | kwargs))
