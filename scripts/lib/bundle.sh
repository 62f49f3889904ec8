# shellcheck shell=bash
# The bundle: an installation that also holds all that it would take from the system, but for the C
# and C++ runtimes. The tarball, the npm package and the MCP bundle are made of it.

runtime_packages=(libc6 libstdc++6 libgcc-s1)

# Prints the Debian package of a file. dpkg knows some of /usr/lib by its old name, /lib.
package_of() {
    local file found
    file=$(realpath "$1")
    found=$(dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}") || return
    echo "${found%%:*}"
}

# Prints the path of each library that smew loads on demand: any soname that is a string in src/.
libraries_on_demand() {
    local soname path
    grep -rhoP --include='*.c' '"\Klib[\w.+-]+\.so\.\d+(?=")' "${root:?}/src" | sort -u | while read -r soname; do
        path=$(cc -print-file-name="$soname")
        [[ -e $path ]] || { say "$soname is not installed." && return 1; }
        echo "$path"
    done
}

# Prints the programs and libraries of smew's own in a folder.
own_binaries() { find "$1" -maxdepth 1 -type f -name 'smew-*' ! -name 'smew-lib*.so.*'; }

# Puts the fronts in the places of the program and the library, which move to lib/smew.
add_fronts() {
    local prefix=$1 made=$root/build/package library
    library=$(realpath "$prefix/lib/libsmew.so")
    mv "$library" "$prefix/lib/smew/smew-library.so"
    patchelf --set-soname smew-library.so "$prefix/lib/smew/smew-library.so"
    install -s -m 644 "$made/libsmew.so.0" "$library"
    install -s -m 644 "$made/smew-program.so" "$prefix/lib/smew"
    install -s "$made/smew" "$prefix/bin"
}

# Copies each library that is not a runtime as smew-SONAME, and makes all need it by that name. Under
# its own, the loader would also hand it to a plugin or a caller that wants the system's newer one.
# Prints "FILE PACKAGE" for each.
add_libraries() {
    local private=$1/lib/smew own on_demand needed path package file name renames
    mapfile -t own < <(own_binaries "$private")
    on_demand=$(libraries_on_demand)
    # shellcheck disable=SC2086 # one path a word
    needed=$(ldd "${own[@]}" $on_demand)
    ! grep 'not found' <<<"$needed" >&2 || return 1
    for path in $({ grep -oP '=> \K/(usr/)?lib[^ ]*' <<<"$needed" && echo "$on_demand"; } |
        awk -F/ '$NF != "libduckdb.so" && !seen[$NF]++'); do
        package=$(package_of "$path")
        [[ " ${runtime_packages[*]} " != *" $package "* ]] || continue
        name=smew-${path##*/}
        install -m 644 "$path" "$private/$name"
        patchelf --set-soname "$name" "$private/$name"
        echo "$name $package"
    done
    for file in "$private"/smew-*; do
        renames=()
        for name in $(patchelf --print-needed "$file"); do
            [[ ! -e $private/smew-$name ]] || renames+=(--replace-needed "$name" "smew-$name")
        done
        ((${#renames[@]})) || continue
        patchelf "${renames[@]}" "$file"
        # shellcheck disable=SC2016 # for the loader
        patchelf --set-rpath '$ORIGIN' "$file"
    done
}

# The chart font, and what a minimal system lacks. Prints "FILE PACKAGE" for each.
add_data() {
    local private=$1/lib/smew font zones=/usr/share/zoneinfo
    font=$(sed -n 's/^SMEW_FONT_Regular:FILEPATH=//p' "$root/build/CMakeCache.txt")
    install -D -m 644 -t "$private/fonts" "${font%Regular.ttf}"*.ttf "$root/packaging/fonts.conf"
    echo "fonts/ $(package_of "$font")"
    # Not /etc/ssl/certs, which has the authorities that this machine's owner added too.
    cat /usr/share/ca-certificates/mozilla/*.crt >"$private/ca-certificates.crt"
    echo "ca-certificates.crt ca-certificates"
    mkdir "$private/zoneinfo"
    cp -rL "$zones"/[[:upper:]]* "$private/zoneinfo"
    echo "zoneinfo/ tzdata"
}

# Reads "FILE PACKAGE" lines, and writes the notices of those packages.
add_notices() {
    local notices=$1/share/doc/smew/bundled file package
    mkdir "$notices"
    cp -rL /usr/share/common-licenses "$notices"
    {
        cat "$root/packaging/bundled.txt"
        printf '%-48s %-26s %s\n' FILE PACKAGE SOURCE=VERSION
        sort | while read -r file package; do
            cp "/usr/share/doc/$package/copyright" "$notices/$package.txt"
            printf '%-48s %-26s %s\n' "$file" "$package" \
                "$(dpkg-query -W -f '${source:Package}=${source:Version}\n' "$package" | sort -u)"
        done
    } >"$notices/README.txt"
}

make_bundle() {
    local prefix=$1 added
    cmake --build "$root/build" --target fronts >&2
    cmake --install "$root/build" --prefix "$prefix" --component Unspecified --strip >/dev/null
    add_fronts "$prefix"
    added=$(add_libraries "$prefix")$'\n'
    added+=$(add_data "$prefix")
    add_notices "$prefix" <<<"$added"
}

# Writes a tar archive of the Debian source packages that a bundle's notices name.
pack_sources() {
    local prefix=$1 archive=$2 scratch wanted
    scratch=$(mktemp -d)
    mapfile -t wanted < <(awk 'listed { print $3 } $1 == "FILE" { listed = 1 }' \
        "$prefix/share/doc/smew/bundled/README.txt" | sort -u)
    # shellcheck disable=SC2016 # apt's placeholders
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' 'Origin: Debian' |
        sort -u | download_sources "$scratch" --only-source "${wanted[@]}" ||
        { say "The mirror lacks some sources. It keeps only the newest, so upgrade this system and package again." && return 1; }
    (cd "$scratch" && tar --owner=0 --group=0 -cf "$archive" -- *_*)
    rm -r "$scratch"
}
