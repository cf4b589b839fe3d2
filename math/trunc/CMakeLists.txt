add_all_modules_sources(OPTYPE trunc ACLNNTYPE aclnn)
