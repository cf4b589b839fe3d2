add_all_modules_sources(OPTYPE select ACLNNTYPE aclnn)
