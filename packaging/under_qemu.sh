#!/usr/bin/env bash
# under_qemu.sh COMMAND...: runs it in a namespace of its own where the kernel hands aarch64 programs
# to qemu-user, so that they can start each other. Needs Linux 6.7. QEMU_LD_PREFIX names their root.
set -euo pipefail

# The start of a 64-bit little-endian ELF program for machine 0xb7, whatever its ABI and type.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
rule=":aarch64:M::$magic:$mask:$(command -v qemu-aarch64-static):F"

# shellcheck disable=SC2016 # for the inner shell
exec unshare --user --map-root-user --mount bash -ec '
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    printf %s "$0" >/proc/sys/fs/binfmt_misc/register
    exec "$@"' "$rule" "$@"
