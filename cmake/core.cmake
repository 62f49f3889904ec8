# What both sides of the process boundary use.
add_library(smew_base STATIC)
smew_add_folders(smew_base src/base src/os src/protocol)
target_include_directories(smew_base PUBLIC src include)
target_compile_definitions(smew_base PUBLIC SMEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(smew_base PUBLIC PkgConfig::glib PkgConfig::jsonc m ${CMAKE_DL_LIBS})

# The frame of a worker program: the template, the job loop and the confinement.
add_library(smew_sandbox STATIC)
smew_add_folders(smew_sandbox src/sandbox)
target_link_libraries(smew_sandbox PUBLIC smew_base PkgConfig::seccomp)

# Everything that runs beside DuckDB.
add_library(smew_worker STATIC)
smew_add_folders(smew_worker src/sql-worker)
# DuckDB comes first: the loader looks its many symbols up in each library in turn.
target_link_libraries(smew_worker PUBLIC duckdb smew_sandbox PkgConfig::sqlite)

add_executable(smew-worker src/sql-worker/main.c)
target_compile_options(smew-worker PRIVATE -Wall -Wextra -Werror)
# The engine plans a query through malloc(), and does so sooner with this one. ASan needs its own.
if(NOT SMEW_SANITIZE)
    find_library(SMEW_MIMALLOC mimalloc REQUIRED)
    target_link_libraries(smew-worker PRIVATE
        -Wl,--push-state,--no-as-needed ${SMEW_MIMALLOC} -Wl,--pop-state)
endif()
target_link_libraries(smew-worker PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_worker>")
set_target_properties(smew-worker PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}" INSTALL_RPATH "$ORIGIN")

# The trusted side: settings, state, the fence, the catalog and the tools.
add_library(smew_host STATIC)
smew_add_folders(smew_host src/host)
target_link_libraries(smew_host PUBLIC smew_base PkgConfig::sqlite ${CMAKE_DL_LIBS})
add_dependencies(smew_host smew-worker)

add_executable(smew-snapshot src/host/session/builder/main.c)
target_compile_options(smew-snapshot PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew-snapshot PRIVATE smew_host)
set_target_properties(smew-snapshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")
