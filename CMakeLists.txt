cmake_minimum_required(VERSION 3.25)
project(smew VERSION 0.1.0 LANGUAGES C)

option(SMEW_TESTS "Build the tests" OFF)
option(SMEW_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(SMEW_DEPS "${PROJECT_SOURCE_DIR}/.deps" CACHE PATH "Where scripts/build put DuckDB and QuickJS")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_link_options(-Wl,--as-needed -Wl,-z,relro)
# clang calls a variable unused when all its work is its cleanup, as a lock's is.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-error=unused-variable>)
if(SMEW_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    # clang counts NULL + 0, the end of any empty GArray, as an overflow. gcc checks the real ones.
    add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
    add_link_options(-fsanitize=address,undefined)
else()
    add_compile_options(-O2 -g1 -fstack-protector-strong -D_FORTIFY_SOURCE=2)
endif()

include(cmake/helpers.cmake)
include(cmake/dependencies.cmake)
include(cmake/core.cmake)
include(cmake/doors.cmake)

# Each of these adds one part of the product to the targets above.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()

include(cmake/package.cmake)

if(SMEW_TESTS)
    include(cmake/tests.cmake)
endif()
