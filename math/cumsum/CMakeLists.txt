add_all_modules_sources(OPTYPE cumsum ACLNNTYPE aclnn)
