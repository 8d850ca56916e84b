file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.h)
if(NOT OCELLUS_SURF_DESCRIPTOR)
    list(REMOVE_ITEM kernel_files features/surf_descriptor.cl)
endif()
ocellus_embed(kernel_files kernelFiles ${kernel_files})

# The headers hold the constants that kernels share with the host.
set(include_root ${PROJECT_BINARY_DIR}/include/kernel_rules)
file(MAKE_DIRECTORY ${include_root})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/kernels SYMBOLIC)
add_library(kernel_rules INTERFACE)
target_include_directories(kernel_rules INTERFACE ${include_root})
