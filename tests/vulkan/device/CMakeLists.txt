include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

pewter_add_unit_tests(test_kit)
foreach(name IN ITEMS loss_test many_textures_test)
    target_include_directories(vulkan_device_${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src/vulkan/generated)
endforeach()
pewter_run_on_lavapipe(vulkan/device/loss_test)
pewter_run_on_lavapipe(vulkan/device/many_textures_test)
pewter_run_on_lavapipe(vulkan/device/memory_test)
pewter_run_on_lavapipe(vulkan/device/stale_structures_test)

pewter_add_python_test(vulkan/device/run_jobs test_run_jobs.py)

if(PEWTER_CPU)
    pewter_add_python_test(vulkan/device/agreement test_agreement.py)
    pewter_run_on_lavapipe(vulkan/device/agreement)
    set_tests_properties(vulkan/device/agreement PROPERTIES COST 15)
endif()
