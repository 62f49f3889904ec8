# The man page, the completions and the reference pages, from the tables in the program itself.
# share/ is laid out as in an installation.
add_executable(manual src/doors/manual/main.c)
smew_add_folders(manual src/doors/manual)
smew_embed(manual smew_manual_tools_preface "${PROJECT_SOURCE_DIR}/src/doors/manual/tools-preface.md")
target_link_libraries(manual PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_doors>")

set(manual_pages man bash zsh fish commands tools notes)
set(manual_files share/man/man1/smew.1 share/bash-completion/completions/smew
    share/zsh/vendor-completions/_smew share/fish/vendor_completions.d/smew.fish
    reference/commands.md reference/tools.md reference/notes.md)
list(TRANSFORM manual_files PREPEND "${PROJECT_BINARY_DIR}/")
foreach(page file IN ZIP_LISTS manual_pages manual_files)
    add_custom_command(OUTPUT "${file}" COMMAND manual ${page} "${file}" DEPENDS manual VERBATIM)
endforeach()
add_custom_target(manual-pages ALL DEPENDS ${manual_files})

# Brings the generated pages of docs/ up to date. A test fails until that is done.
add_custom_target(docs
    COMMAND "${CMAKE_COMMAND}" -E copy_directory reference "${PROJECT_SOURCE_DIR}/docs")
add_dependencies(docs manual-pages)
