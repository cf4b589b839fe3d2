add_modules_sources(OPTYPE typed ACLNNTYPE aclnn_inner COMPUTE_UNIT ascend950 ascend910b TILING_DIR arch35 arch22
    DEPENDENCIES sleep built_in_helper)
add_tiling_modules()
target_compile_definitions(${OPHOST_NAME}_tiling_obj PRIVATE SIX=6)
target_compile_options(ophost_nn_tiling_obj PRIVATE -DFROM_TARGET_OPTIONS=SIX)
