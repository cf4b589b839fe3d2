add_all_modules_sources(OPTYPE picky ACLNNTYPE aclnn)
