file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.h)
if(NOT OCELLUS_SURF_DESCRIPTOR)
    list(REMOVE_ITEM kernel_files features/surf_descriptor.cl)
endif()
ocellus_embed(kernel_files kernelFiles ${kernel_files})

# The headers hold the constants that kernels share with the host.
ocellus_include_root(include_root kernels)
add_library(kernel_rules INTERFACE)
target_include_directories(kernel_rules INTERFACE ${include_root})
