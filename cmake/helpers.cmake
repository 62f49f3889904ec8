# Adds every C file under the folders to a target, but for those that hold a program's main() or
# are built apart.
function(smew_add_folders target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/src/.*(/main|/(build|modules)/[a-z_]+)\\.c$")
    target_sources(${target} PRIVATE ${sources})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
endfunction()

# Embeds a file in a target as `const char SYMBOL[]`, with a NUL after it, and
# `const size_t SYMBOL_size`. C code declares both with SMEW_EMBEDDED(SYMBOL).
function(smew_embed target symbol file)
    set(source "${PROJECT_BINARY_DIR}/embedded/${symbol}.c")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
__asm__(".section .rodata\n.global @symbol@, @symbol@_size\n.hidden @symbol@, @symbol@_size\n"
        "@symbol@: .incbin \"@file@\"\n1: .byte 0\n"
        ".balign 8\n@symbol@_size: .quad 1b - @symbol@\n.text");
]])
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}")
    target_sources(${target} PRIVATE "${source}")
endfunction()
