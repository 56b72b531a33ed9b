find_package(Vulkan REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)
pkg_check_modules(BENCH_JANSSON REQUIRED IMPORTED_TARGET jansson)

# The programs find their shaders beside them, so the folder can be copied to another machine.
function(compile_glsl output source)
    add_custom_command(
        OUTPUT ${output}.spv
        COMMAND ${GLSLANG} --quiet -V ${ARGN} -o ${output}.spv ${CMAKE_CURRENT_SOURCE_DIR}/glsl/${source}
        DEPENDS glsl/${source} glsl/params.glsl glsl/wave.glsl)
    set(shaders ${shaders} ${output}.spv PARENT_SCOPE)
endfunction()

file(GLOB stages RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/glsl CONFIGURE_DEPENDS glsl/*.vert glsl/*.tes? glsl/*.frag)
foreach(stage IN LISTS stages)
    compile_glsl(${stage} ${stage})
endforeach()
compile_glsl(meshlets.task meshlets.task --target-env spirv1.4)
compile_glsl(meshlets.mesh meshlets.mesh --target-env spirv1.4)
compile_glsl(horizontal.comp blur.comp -DVERTICAL=0)
compile_glsl(vertical.comp blur.comp -DVERTICAL=1)
file(GLOB twins RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS metal/*)
foreach(twin IN LISTS twins)
    configure_file(${twin} ${twin} COPYONLY)
endforeach()

add_library(bench_workloads STATIC workload.c support.c)
target_include_directories(bench_workloads PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_workloads PUBLIC m)

add_executable(pewter_worker worker.c pewter_contender.c)
target_link_libraries(pewter_worker PRIVATE bench_workloads pewter_core)
add_executable(vulkan_worker worker.c vulkan_contender.c vulkan_device.c ${shaders})
target_link_libraries(vulkan_worker PRIVATE bench_workloads Vulkan::Vulkan)
add_executable(matrix matrix.c)
target_link_libraries(matrix PRIVATE bench_workloads pewter_core)
add_executable(pixel_formats pixel_formats.c)
target_link_libraries(pixel_formats PRIVATE bench_workloads pewter_core)
add_executable(api_calls api/main.c api/rows.c)
target_link_libraries(api_calls PRIVATE bench_workloads pewter_kits pewter_core)
add_executable(gpu_costs gpu_costs.c)
target_link_libraries(gpu_costs PRIVATE bench_workloads pewter_core)
find_library(EMBREE NAMES embree4 embree3)
if(EMBREE)
    add_executable(rays rays.c)
    target_link_libraries(rays PRIVATE bench_workloads pewter_core ${EMBREE})
endif()
add_executable(bench main.c race.c)
target_link_libraries(bench PRIVATE bench_workloads PkgConfig::BENCH_JANSSON)
add_dependencies(bench pewter_worker vulkan_worker)

# Lavapipe is an independent implementation. The seeds cover every mix of depth, blending, MSAA and
# culling. Nothing here looks at a time.
if(PEWTER_CPU)
    foreach(seed RANGE 15)
        list(APPEND scenes random${seed})
    endforeach()
    add_test(NAME bench/random_scenes_agree_with_lavapipe COMMAND bench --pictures ${scenes})
    add_test(NAME bench/patches_agree_with_lavapipe COMMAND bench --pictures patches)
endif()

# The kernels' results are checked against the peers that are installed. Lavapipe is left out, since
# it runs Pewter's own translation.
include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
if(PEWTER_CPU AND PEWTER_LLVM AND NOT CMAKE_C_FLAGS_DEBUG MATCHES -fsanitize)
    add_test(NAME bench/kernels_agree_with_peers
             COMMAND ${PEWTER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/kernels/race.py --rounds 0 --without lavapipe)
    set_tests_properties(bench/kernels_agree_with_peers PROPERTIES TIMEOUT 600 ENVIRONMENT
        "PEWTER_LIBRARY_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/python;PEWTER_CACHE=off")
endif()

include(${PROJECT_SOURCE_DIR}/cmake/SdkPrograms.cmake)
pewter_add_sdk_program(calls calls.m -O2 -I${PROJECT_SOURCE_DIR}/include)
pewter_add_sdk_program(gpu_calls gpu_calls.m -O2)
if(TARGET calls)
    target_link_libraries(calls PRIVATE pewter_shared)
endif()

# This target builds the benchmark and runs it. It is not among the default ones, since Swift is
# slow to compile.
add_custom_target(swift_calls)
if(TARGET pewter_swift_modules)
    add_custom_command(TARGET swift_calls POST_BUILD
        COMMAND ${PROJECT_BINARY_DIR}/sdk/bin/swiftc -O ${CMAKE_CURRENT_SOURCE_DIR}/calls.swift
                -import-objc-header ${CMAKE_CURRENT_SOURCE_DIR}/calls_in_c.h -I ${PROJECT_SOURCE_DIR}/include
                -L ${PROJECT_BINARY_DIR} -lpewter -o calls_in_swift
        COMMAND ./calls_in_swift
        VERBATIM)
    add_dependencies(swift_calls pewter pewter_swift pewter_swift_modules)
endif()
