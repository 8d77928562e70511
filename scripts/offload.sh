#!/usr/bin/env bash
# Test the witnesses on real runtimes with four devices: sycl|openmp [BAZEL-OPTION...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/offload.sh
. scripts/lib/offload.sh

case ${1:-} in
sycl)
    need_sycl || die "SYCL comes from conda-forge, which needs micromamba, mamba or conda"
    sycl=$tools/dpcpp-2025.3
    # Unless the allow-list is set and empty, Intel's sycl.conf hides PoCL.
    options=("--repo_env=SYCL_CXX=env PATH=${sycl@Q}/bin:/usr/bin:/bin icpx -fsycl"
        --test_env={"LD_LIBRARY_PATH=$sycl/lib","OCL_ICD_VENDORS=$tools/pocl-7.1/etc/OpenCL/vendors"}
        --test_env={"POCL_DEVICES=cpu cpu cpu cpu",POCL_CPU_MAX_CU_COUNT=1,SYCL_DEVICE_ALLOWLIST=})
    ;;
openmp)
    need_openmp_target || die "LLVM 19 comes from Debian's packages, which need apt-get"
    llvm=$tools/llvm-19/usr/lib/llvm-19 multiarch=$(gcc -print-multiarch)
    libraries=$tools/llvm-19/usr/lib/$multiarch:$llvm/lib
    options=("--repo_env=OPENMP_TARGET_CC=env LD_LIBRARY_PATH=${libraries@Q} LIBRARY_PATH=${llvm@Q}/lib \
${llvm@Q}/bin/clang -fopenmp -fopenmp-targets=${multiarch/-/-pc-}" "--test_env=LD_LIBRARY_PATH=$libraries")
    ;;
*) die "usage: ./dev offload sycl|openmp [BAZEL-OPTION...]" ;;
esac

need_packages "${test_packages[@]}"
need_bazel
need_cuda
bazel test "${options[@]}" "${@:2}" "//tests/offload:$1_test"
