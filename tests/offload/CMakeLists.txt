lapwing_test_suite(offload)
target_link_libraries(test_offload PRIVATE copy_pattern count_kernel)
target_sources(test_offload PRIVATE ../timeline/trace.c)
