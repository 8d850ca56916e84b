# The entry point is always compiled, so that it keeps building. Only the preset "fuzz" links it with libFuzzer.
add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC Qt6::Core engine_document engine_io engine_ops engine_shards)
if(OCELLUS_FUZZ)
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE fuzz_entry)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
