add_all_modules_sources(OPTYPE arg_max ACLNNTYPE aclnn)
