add_all_modules_sources(OPTYPE triple ACLNNTYPE aclnn)
