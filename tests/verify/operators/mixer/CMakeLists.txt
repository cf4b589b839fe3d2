add_all_modules_sources(OPTYPE mixer ACLNNTYPE aclnn)
