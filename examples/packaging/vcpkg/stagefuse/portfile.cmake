set(VCPKG_BUILD_TYPE release) # header-only

# As an overlay, the port builds the tree that it lies in. In a registry, a download takes this line's place.
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../../../.." ABSOLUTE)

vcpkg_check_features(
    OUT_FEATURE_OPTIONS FEATURE_OPTIONS
    FEATURES
        json    STAGEFUSE_WITH_JSON
        mpi     STAGEFUSE_WITH_MPI
        parquet STAGEFUSE_WITH_PARQUET
        zlib    STAGEFUSE_WITH_ZLIB
        zstd    STAGEFUSE_WITH_ZSTD
)

vcpkg_cmake_configure(
    SOURCE_PATH "${SOURCE_PATH}"
    OPTIONS
        ${FEATURE_OPTIONS}
        -DSTAGEFUSE_BUILD_EXAMPLES=OFF
        -DSTAGEFUSE_BUILD_TESTS=OFF
)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup()
vcpkg_fixup_pkgconfig()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CMAKE_CURRENT_LIST_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
