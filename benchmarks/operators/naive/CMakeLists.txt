add_all_modules_sources(OPTYPE naive ACLNNTYPE aclnn)
