# What is installed, the .deb of it, and what scripts/package needs for the bundle. The program
# finds lib/smew from its own place, so these folders are fixed, and any prefix works.
set(summary "local-first data analyst for people and AI agents")
set(made "${PROJECT_BINARY_DIR}/package")

file(CONFIGURE OUTPUT "${made}/duckdb.txt" CONTENT "\n== DuckDB, DuckDB-WASM\n\n")
file(CONFIGURE OUTPUT "${made}/quickjs.txt" CONTENT "\n== QuickJS\n\n")
set(notices LICENSE packaging/notices.txt
    "${made}/duckdb.txt" "${SMEW_DUCKDB}/LICENSE"
    "${made}/quickjs.txt" "${SMEW_DEPS}/quickjs/LICENSE")
foreach(bundle chart console)
    list(APPEND notices "${PROJECT_BINARY_DIR}/${bundle}/licences.txt")
endforeach()
add_custom_command(OUTPUT "${made}/copyright" COMMAND cat ${notices} > "${made}/copyright"
    DEPENDS ${notices} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
add_custom_target(notices ALL DEPENDS "${made}/copyright")
add_dependencies(notices smew)

configure_file(packaging/smew.pc.in "${made}/smew.pc" @ONLY)

install(TARGETS smew DESTINATION bin)
install(TARGETS libsmew DESTINATION lib)
# Every worker and module: whatever is built into lib/smew.
get_directory_property(targets BUILDSYSTEM_TARGETS)
foreach(target IN LISTS targets)
    get_target_property(programs ${target} RUNTIME_OUTPUT_DIRECTORY)
    get_target_property(modules ${target} LIBRARY_OUTPUT_DIRECTORY)
    if(programs STREQUAL SMEW_PRIVATE_DIR OR modules STREQUAL SMEW_PRIVATE_DIR)
        install(TARGETS ${target} DESTINATION lib/smew)
    endif()
endforeach()
install(FILES "${SMEW_PRIVATE_DIR}/libduckdb.so" DESTINATION lib/smew)
# CMake strips only what it built, and a quarter of this file is symbols.
install(CODE "if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_STRIP}\"
                    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/smew/libduckdb.so\")
endif()")
install(FILES "${made}/smew.pc" DESTINATION lib/pkgconfig)
install(DIRECTORY include "${PROJECT_BINARY_DIR}/share" DESTINATION .)
install(FILES "${made}/copyright" DESTINATION share/doc/smew)
# Not share/smew: with the prefix ~/.local, that is where the user's state is.
install(DIRECTORY docs skills DESTINATION share/doc/smew)
install(DIRECTORY examples DESTINATION share/doc/smew PATTERN dashboard EXCLUDE)

# The packages take the component Unspecified, which is all of the above, and not these 34 MB.
install(DIRECTORY "${SMEW_PRIVATE_DIR}/dashboard" DESTINATION lib/smew COMPONENT dashboard)
install(FILES "${PROJECT_BINARY_DIR}/dashboard/licences.txt" DESTINATION share/doc/smew
        RENAME copyright.dashboard COMPONENT dashboard)

# A bundle's bin/smew and libsmew are fronts, which keep its libraries out of the global scope.
add_executable(front-program EXCLUDE_FROM_ALL packaging/front/program.c)
add_library(front-library SHARED EXCLUDE_FROM_ALL packaging/front/library.c)
add_library(smew-program MODULE EXCLUDE_FROM_ALL packaging/front/run.c)
target_include_directories(front-library PRIVATE include)
target_compile_definitions(front-library PRIVATE SMEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(smew-program PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_doors>")
set_target_properties(front-program PROPERTIES OUTPUT_NAME smew RUNTIME_OUTPUT_DIRECTORY "${made}")
set_target_properties(front-library PROPERTIES OUTPUT_NAME smew LIBRARY_OUTPUT_DIRECTORY "${made}"
                      SOVERSION 0)
set_target_properties(smew-program PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${made}")
foreach(target front-program front-library smew-program)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
endforeach()
add_custom_target(fronts DEPENDS front-program front-library smew-program)

# Only so that the linter has its flags: the tests build it against each package.
add_library(binding MODULE EXCLUDE_FROM_ALL tests/package/binding.c)
target_include_directories(binding PRIVATE include)

string(REPLACE x86_64 x64 node_cpu "${CMAKE_SYSTEM_PROCESSOR}")
string(REPLACE aarch64 arm64 node_cpu "${node_cpu}")
configure_file(packaging/npm.json.in "${made}/package.json" @ONLY)
configure_file(packaging/mcpb.json.in "${made}/manifest.json" @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};smew;Unspecified;/")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The smew authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${summary}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "smew answers SQL and plain questions about the data files on your own disk.
It has a command line, an MCP server, a web console and a C library.")
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# scripts/package adds what dpkg-shlibdeps cannot see.
include(CPack)
