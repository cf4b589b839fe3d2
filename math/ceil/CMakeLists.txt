add_all_modules_sources(OPTYPE ceil ACLNNTYPE aclnn)
