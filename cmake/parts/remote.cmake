# Connections: the smew-remote worker. It loads libpq and libcurl on first use, so only their
# headers are needed here.
pkg_check_modules(pq REQUIRED libpq)
pkg_check_modules(curl REQUIRED libcurl>=7.68)

add_library(smew_remote STATIC)
smew_add_folders(smew_remote src/remote-worker)
target_include_directories(smew_remote SYSTEM PRIVATE ${pq_INCLUDE_DIRS} ${curl_INCLUDE_DIRS})
target_link_libraries(smew_remote PUBLIC smew_sandbox)

add_executable(smew-remote src/remote-worker/main.c)
target_compile_options(smew-remote PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew-remote PRIVATE smew_remote)
set_target_properties(smew-remote PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")
add_dependencies(smew_host smew-remote)
