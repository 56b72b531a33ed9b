# Makes CMake build with Pewter's SDK. `pewter sdk cmake` names this file for you.
#
# The system stays Linux, because what a project does under `if(APPLE)` is mostly not Metal: it
# looks for Accelerate, or asks Mach for the processor. PEWTER_POSE_AS is for projects that
# offer Metal nowhere else.
get_filename_component(PEWTER_SDK_ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

set(CMAKE_C_COMPILER "${PEWTER_SDK_ROOT}/bin/clang")
set(CMAKE_ASM_COMPILER "${PEWTER_SDK_ROOT}/bin/clang")
set(CMAKE_OBJC_COMPILER "${PEWTER_SDK_ROOT}/bin/clang")
set(CMAKE_CXX_COMPILER "${PEWTER_SDK_ROOT}/bin/clang++")
set(CMAKE_OBJCXX_COMPILER "${PEWTER_SDK_ROOT}/bin/clang++")

# CMake knows these flags for Objective-C only on a Mac.
foreach(language IN ITEMS OBJC OBJCXX)
    set(CMAKE_SHARED_LIBRARY_RUNTIME_${language}_FLAG "-Wl,-rpath,")
    set(CMAKE_SHARED_LIBRARY_RUNTIME_${language}_FLAG_SEP ":")
    set(CMAKE_SHARED_LIBRARY_RPATH_LINK_${language}_FLAG "-Wl,-rpath-link,")
    set(CMAKE_SHARED_LIBRARY_SONAME_${language}_FLAG "-Wl,-soname,")
    set(CMAKE_EXE_EXPORTS_${language}_FLAG "-Wl,--export-dynamic")
endforeach()

# find_library(METAL Metal) finds lib/libMetal.so.
list(APPEND CMAKE_LIBRARY_PATH "${PEWTER_SDK_ROOT}/lib")
list(APPEND CMAKE_PROGRAM_PATH "${PEWTER_SDK_ROOT}/bin")

# $<LINK_LIBRARY:FRAMEWORK,Metal>
foreach(feature IN ITEMS FRAMEWORK NEEDED_FRAMEWORK WEAK_FRAMEWORK)
    string(TOLOWER ${feature} option)
    set(CMAKE_LINK_LIBRARY_USING_${feature} "LINKER:-${option},<LIBRARY>")
    set(CMAKE_LINK_LIBRARY_USING_${feature}_SUPPORTED TRUE)
endforeach()

set(PEWTER_POSE_AS "" CACHE STRING "What build files take this machine for: macos or macos-arm64")
if(PEWTER_POSE_AS MATCHES "^macos(-arm64)?$")
    set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/PoseAsMac.cmake")
elseif(PEWTER_POSE_AS)
    message(FATAL_ERROR "PEWTER_POSE_AS is macos or macos-arm64, not '${PEWTER_POSE_AS}'")
endif()
