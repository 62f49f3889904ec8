# Compressed text: NAME.csv.gz and NAME.csv.zst.
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(smew_worker PUBLIC PkgConfig::zlib PkgConfig::zstd)

# Few files need uchardet or libxml2, which brings ICU with it, so each is loaded through a module.
pkg_check_modules(charset REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(html REQUIRED IMPORTED_TARGET libxml-2.0)
target_include_directories(smew_worker SYSTEM PRIVATE ${html_INCLUDE_DIRS})
foreach(module charset html)
    add_library(smew-${module} MODULE src/sql-worker/modules/${module}.c)
    target_include_directories(smew-${module} PRIVATE src)
    target_compile_options(smew-${module} PRIVATE -Wall -Wextra -Werror)
    target_link_libraries(smew-${module} PRIVATE PkgConfig::${module})
    set_target_properties(smew-${module} PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")
    add_dependencies(smew_worker smew-${module})
endforeach()
