add_all_modules_sources(OPTYPE floor ACLNNTYPE aclnn)
