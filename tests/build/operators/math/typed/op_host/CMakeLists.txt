add_modules_sources(OPTYPE typed ACLNNTYPE aclnn_inner COMPUTE_UNIT ascend950 ascend910b TILING_DIR arch35 arch22
    DEPENDENCIES sleep built_in_helper)
target_compile_definitions(${OPHOST_NAME}_tiling_obj PRIVATE FROM_TARGET_OPTIONS=6)
