add_all_modules_sources(OPTYPE unstack ACLNNTYPE aclnn)
