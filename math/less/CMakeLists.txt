add_all_modules_sources(OPTYPE less ACLNNTYPE aclnn)
