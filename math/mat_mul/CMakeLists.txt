add_all_modules_sources(OPTYPE mat_mul ACLNNTYPE aclnn)
