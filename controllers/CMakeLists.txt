add_subdirectory(kustomizations)
add_subdirectory(seeds)
