# Windows, views, textures and models, as programs written for Metal use them.
include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/SdkPrograms.cmake)

pewter_add_sdk_tests_on_both_devices(kit)

pewter_add_sdk_program(windowed windowed.m)
pewter_add_sdk_program(storyboarded storyboarded.m)
if(PEWTER_CPU AND TARGET windowed)
    pewter_add_python_test(sdk/kit/windowed test_windowed.py)
    pewter_add_python_test(sdk/kit/storyboard test_storyboard.py)
endif()
