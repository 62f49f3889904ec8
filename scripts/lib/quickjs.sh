# shellcheck shell=bash
# Debian 12 has no QuickJS, so take Debian 13's source package.
# SMEW_QUICKJS_TARBALL names a copy of that tarball, for systems with no Debian mirror.

need_quickjs() {
    local to=${deps:?}/quickjs scratch tarball=${SMEW_QUICKJS_TARBALL:-}
    [[ -e $to/quickjs.c ]] && return
    say "Fetching QuickJS"
    scratch=$(mktemp -d)
    if [[ -z $tarball ]]; then
        fetch_debian_source quickjs "$scratch"
        tarball=$(echo "$scratch"/quickjs_*.orig.tar.*)
    fi
    check_sha256 "$tarball" ec81da5b3249ed648dbc7df4a1654988910e66a118d9b71cb63534216efcfbbe
    mkdir -p "$scratch/source" "$deps"
    tar -xf "$tarball" -C "$scratch/source" --strip-components=1 --no-same-owner
    mv "$scratch/source" "$to"
    rm -r "$scratch"
}
