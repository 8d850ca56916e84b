ocellus_embed(tuning_files tuningFiles tuning/cpu.json tuning/default.json tuning/nvidia.json tuning/search.json)
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} examples/*.cl)
ocellus_embed(example_files exampleFiles ${examples})
