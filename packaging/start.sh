#!/bin/sh
# Starts smew from an MCP bundle. Some hosts unpack one without its execute bits.
here=${0%/*}
for program in "$here/bin/smew" "$here"/lib/smew/smew-*; do
    case ${program##*/} in
    *.*) ;;
    *) [ -x "$program" ] || chmod u+x "$program" ;;
    esac
done
exec "$here/bin/smew" "$@"
