add_all_modules_sources(OPTYPE sigmoid ACLNNTYPE aclnn)
