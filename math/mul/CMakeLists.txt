add_all_modules_sources(OPTYPE mul ACLNNTYPE aclnn)
