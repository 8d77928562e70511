#!/usr/bin/env bash
# Make the portable archives and wheels, and print their paths: [DIRECTORY]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/install.sh
. scripts/lib/install.sh
# shellcheck source=scripts/lib/portable.sh
. scripts/lib/portable.sh

usage() {
    cat <<END
Usage: ./dev package [--arch x86_64|aarch64] [DIRECTORY [BAZEL_OPTION...]]
Makes an archive and a wheel that need only glibc $oldest_glibc, each with its checksum, for both
architectures or for one.

Example: ./dev package ~/releases
END
}

# make_archive PREFIX FILE. The same files give the same bytes, whoever packs them and whenever.
make_archive() {
    tar -C "${1%/*}" --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
        --mode=go=rX -c "${1##*/}" | gzip -n >"$2"
}

# make_wheel PREFIX TAG: pip puts a wheel's scripts in bin, and its data beside that. Takes PREFIX away.
make_wheel() {
    local wheel=$stage/wheel-$2
    mkdir -p "$wheel/devcheck-$version".{data,dist-info}
    mv "$1/bin" "$wheel/devcheck-$version.data/scripts"
    mv "$1" "$wheel/devcheck-$version.data/data"
    sed "s/@VERSION@/$version/" packaging/METADATA.in >"$wheel/devcheck-$version.dist-info/METADATA"
    printf 'Wheel-Version: 1.0\nGenerator: devcheck\nRoot-Is-Purelib: false\nTag: %s\n' "$2" \
        >"$wheel/devcheck-$version.dist-info/WHEEL"
    /usr/bin/python3 -m wheel pack --dest-dir "$stage/made" "$wheel" >/dev/null
}

[[ ${1:-} != --arch=* ]] || set -- --arch "${1#*=}" "${@:2}"
if [[ ${1:-} == --arch ]]; then
    [[ ${2:-} && -v "debian_names[$2]" ]] || die "--arch takes x86_64 or aarch64, not '${2:-}'"
    architectures=("$2")
    shift 2
fi
case ${1:-} in
-h | --help) usage && exit ;;
-*) die "package takes a directory before Bazel's options; try --help" ;;
esac
directory=$(cd "$caller_directory" && mkdir -p -- "${1:-.}" && cd -- "${1:-.}" && pwd) ||
    die "cannot make the directory $1"

need_packages pkg-config python3-wheel
need_bazel
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/made"
version=$(sed -n 's/.*VERSION "\(.*\)"/\1/p' src/base/text/version.h)

for architecture in "${architectures[@]}"; do
    name=devcheck-$version-linux-$architecture
    need_toolchain "$architecture"
    build_and_install "$stage/$name" "${portable[@]}" "${@:2}"
    make_archive "$stage/$name" "$stage/made/$name.tar.gz"
    make_wheel "$stage/$name" "py3-none-manylinux_${oldest_glibc/./_}_$architecture"
done

cd "$stage/made"
for file in *.tar.gz *.whl; do
    sha256sum "$file" >"$file.sha256"
    mv "$file" "$file.sha256" "$directory/"
    echo "$directory/$file"
done
