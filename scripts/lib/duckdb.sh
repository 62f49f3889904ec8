# shellcheck shell=bash
# DuckDB's library comes from its makers' npm binding; the header from the last package that has one.

need_duckdb() {
    local arch sha256 to=${deps:?}/duckdb-2.0.0
    case $(uname -m) in
    x86_64) arch=x64 sha256=2f9b6e86ad150db10be37ba9488840ef80d13e5bc19cc9c38a67f0969ef3e556 ;;
    aarch64) arch=arm64 sha256=7beb1a3497a24a5ae4de0fbd530d369ef32c557e64fef2ccf332ae4e1308a2d5 ;;
    *) say "DuckDB has no build for $(uname -m)." && return 1 ;;
    esac
    local binding=@duckdb/node-bindings-linux-$arch@2.0.0-r.1
    take_from_npm "$binding" "$sha256" libduckdb.so "$to/libduckdb.so"
    take_from_npm "$binding" "$sha256" LICENSE "$to/LICENSE"
    take_from_npm duckdb@1.4.4 5bb967dcbcd517670ba5f169f238fb9d6787e53752c60ebe24386169d76941ed \
        src/duckdb/src/include/duckdb.h "$to/duckdb.h"
}
