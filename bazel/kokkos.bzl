"""Programs that use the installed Kokkos."""

load("@devcheck_kokkos//:found.bzl", "KOKKOS_BACKEND", "KOKKOS_COPTS", "KOKKOS_VERSION", "REQUIRED")
load("@rules_cc//cc:defs.bzl", "cc_binary")
load(":device.bzl", "VENDORS", "device_object")

_VENDOR = VENDORS.get(KOKKOS_BACKEND)

HAS_GPU_KOKKOS_4 = not REQUIRED and _VENDOR != None and not _VENDOR.required and KOKKOS_VERSION >= 40000
GPU_KOKKOS_4_REQUIRED = [] if HAS_GPU_KOKKOS_4 else ["@platforms//:incompatible"]

# What a program links that has kokkos_objects among its `srcs`.
KOKKOS_LIBRARIES = ["@devcheck_kokkos//:kokkos"] + ([_VENDOR.runtime] if _VENDOR else [])

def kokkos_objects(name, srcs, deps, copts = []):
    """Sources compiled for a Kokkos 4 with a GPU backend, for a short build and not for speed.

    Args:
      name: a group of the object files.
      srcs: C++ files that include Kokkos.
      deps: for their headers.
      copts: for the vendor's compiler.
    """
    objects = {src: "%s_%s" % (name, src.split("/")[-1].split(".")[0]) for src in srcs}
    for src, target in objects.items():
        device_object(
            name = target,
            src = src,
            vendor = KOKKOS_BACKEND if _VENDOR else "cuda",
            copts = KOKKOS_COPTS + copts + (["-Xptxas=-O0"] if KOKKOS_BACKEND == "cuda" else []),
            optimization = "-O1" if KOKKOS_BACKEND == "hip" else "-O0",
            deps = deps + ["@devcheck_kokkos//:kokkos"],
            target_compatible_with = GPU_KOKKOS_4_REQUIRED,
        )
    native.filegroup(name = name, srcs = objects.values())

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
    vendor = _VENDOR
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
    cc_binary(name = name, target_compatible_with = needs, **(how | kwargs))
