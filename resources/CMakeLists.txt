file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tuning/*.json)
ocellus_embed(tuning_files tuningFiles ${tables})
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} examples/*.cl)
ocellus_embed(example_files exampleFiles ${examples})
