cmake_minimum_required(VERSION 3.25)
project(Pewter VERSION 0.1.0 LANGUAGES C DESCRIPTION "Metal for machines that Apple did not make")

# The number in the shared libraries' names. It rises when a public struct or enum changes from the
# last release's, which tests/python/test_layouts.py notices.
set(PEWTER_ABI_VERSION 1)

option(PEWTER_CPU "Build the CPU device" ON)
option(PEWTER_LLVM "Let the CPU device generate machine code, and not only interpret" ON)
option(PEWTER_SWIFT "Build the SDK's support for Swift" ON)
option(PEWTER_TESTS "Build the tests and the benchmark" ON)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Contraction is off so that host arithmetic gives the same bits on every instruction set.
# Vectors of floats and of integers share memory throughout the CPU device, hence no strict aliasing.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -Wno-format-truncation -ffp-contract=off
                    -fno-strict-aliasing -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    add_compile_options(-fsigned-char) # As on x86-64, on a Mac and in MSL.
endif()
add_compile_definitions(_GNU_SOURCE PEWTER_VERSION="${PROJECT_VERSION}"
                        PEWTER_CPU=$<BOOL:${PEWTER_CPU}>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Sources.cmake)

# The core is the compiler and the devices. The kits (images, models, post chain, jobs) are apart
# so that a program that needs none of them needs none of their dependencies.
add_library(pewter_core STATIC)
target_include_directories(pewter_core PUBLIC include src)
target_link_libraries(pewter_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)
add_library(pewter_kits STATIC)
target_link_libraries(pewter_kits PUBLIC pewter_core)

foreach(folder IN ITEMS src/base src/ir src/msl stdlib src/backend src/cpu src/vulkan src/api
                        src/files src/image src/post src/scene src/job src/lsp src/cli)
    add_subdirectory(${folder})
endforeach()
include(cmake/Install.cmake)
add_subdirectory(src/sdk)
add_subdirectory(sdk sdk-rules)
add_subdirectory(swift)

if(PEWTER_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()
