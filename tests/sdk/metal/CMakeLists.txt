# Programs written for Metal, on both devices.
include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/SdkPrograms.cmake)

pewter_add_sdk_tests_on_both_devices(metal)

pewter_add_sdk_program(misuse misuse.m)
if(PEWTER_CPU AND TARGET misuse)
    pewter_add_python_test(sdk/metal/misuse test_misuse.py)
endif()
