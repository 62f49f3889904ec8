#!/usr/bin/env bash
# Compiles the installed C example with the installed header and pkg-config file, and runs it.
# Usage: use-library.sh PREFIX
set -euo pipefail
trap 'echo "use-library.sh: line $LINENO failed" >&2' ERR
prefix=$1
examples=$prefix/share/doc/smew/examples
cd "$HOME"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
rpath=(-Xlinker -rpath -Xlinker "$prefix/lib")
[[ $prefix != /usr ]] || rpath=()
# xargs, since pkg-config puts a backslash before a space in a path.
pkg-config --cflags --libs smew | xargs cc -Wall -Werror "$examples/library/call.c" "${rpath[@]}" -o call
reply=$(./call "$examples/shop" data_query '{"sql": "SELECT count(*) FROM customers"}')
[[ $reply == *"\"rows\":[[$(($(wc -l <"$examples/shop/customers.csv") - 1))]]"* ]]

# A plugin gets the system's libraries, in the program and in a caller of the library.
cc -Wall -Werror -D_GNU_SOURCE -shared -fPIC -I "$prefix/include" "${0%/*}/binding.c" -l:libjson-c.so.5 -o binding.so
mkdir -p .config/smew
printf '[smew]\nplugins = data;%s\n' "$HOME/binding.so" >.config/smew/config.ini
system_copy='"file": ?"/(usr/)?lib/[^"]*/libjson-c\.so\.5"'
[[ $("$prefix/bin/smew" call binding_file '{}') =~ $system_copy ]]
[[ $(./call "$examples/shop" binding_file '{}') =~ $system_copy ]]
