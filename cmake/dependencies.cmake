find_package(PkgConfig REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(jsonc REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# The build folder mirrors an installation: the workers and the engine sit in lib/smew.
set(SMEW_PRIVATE_DIR "${PROJECT_BINARY_DIR}/lib/smew")
set(SMEW_DUCKDB "${SMEW_DEPS}/duckdb-2.0.0")
file(MAKE_DIRECTORY "${SMEW_PRIVATE_DIR}")
add_executable(engine-hide src/sql-worker/build/hide.c)
target_include_directories(engine-hide PRIVATE src)
target_link_libraries(engine-hide PRIVATE PkgConfig::glib)
add_custom_command(OUTPUT "${SMEW_PRIVATE_DIR}/libduckdb.so"
    COMMAND engine-hide "${SMEW_DUCKDB}/libduckdb.so" "${SMEW_PRIVATE_DIR}/libduckdb.so"
    DEPENDS engine-hide "${SMEW_DUCKDB}/libduckdb.so" VERBATIM)
add_custom_target(engine DEPENDS "${SMEW_PRIVATE_DIR}/libduckdb.so")
add_library(duckdb SHARED IMPORTED)
add_dependencies(duckdb engine)
set_target_properties(duckdb PROPERTIES
    IMPORTED_LOCATION "${SMEW_PRIVATE_DIR}/libduckdb.so"
    INTERFACE_INCLUDE_DIRECTORIES "${SMEW_DUCKDB}")
