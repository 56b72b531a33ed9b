# Runs at the end of each project(). CMake has chosen its rules for Linux by then, so these
# variables change only what the project's own tests see.
# It would read Darwin's rules for a language that is enabled later, unless it finds Linux's.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(APPLE 1)
set(CMAKE_SYSTEM_NAME Darwin)
if(PEWTER_POSE_AS STREQUAL "macos-arm64")
    set(CMAKE_SYSTEM_PROCESSOR arm64)
endif()
# On a Mac this always exists, and projects compare it with the empty string.
set(CMAKE_OSX_DEPLOYMENT_TARGET "$ENV{MACOSX_DEPLOYMENT_TARGET}" CACHE STRING "The oldest macOS")
