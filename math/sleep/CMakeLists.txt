add_all_modules_sources(OPTYPE sleep ACLNNTYPE aclnn)
