add_subdirectory(kmssecrets)
add_subdirectory(kustomizations)
add_subdirectory(seeds)
