# libsmew, which exports include/smew/smew.h alone. It finds the workers in lib/smew, beside itself.
add_library(libsmew SHARED)
smew_add_folders(libsmew src/doors/library)
target_link_libraries(libsmew PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_host>")
target_include_directories(libsmew INTERFACE include)
# GLib keeps pointers into it, so it is never unloaded.
target_link_options(libsmew PRIVATE -Wl,-z,nodelete)
set_target_properties(libsmew PROPERTIES OUTPUT_NAME smew LIBRARY_OUTPUT_DIRECTORY lib
                      VERSION ${PROJECT_VERSION} SOVERSION 0)

if(SMEW_TESTS)
    # Deferred until tests.cmake has made that target.
    cmake_language(DEFER CALL smew_add_folders library_test src/doors/library)
    add_executable(example-call examples/library/call.c)
    target_compile_options(example-call PRIVATE -Wall -Wextra -Wpedantic -Werror)
    target_link_libraries(example-call PRIVATE libsmew)
    set_target_properties(example-call PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
endif()
