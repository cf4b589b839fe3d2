add_all_modules_sources(OPTYPE maximum ACLNNTYPE aclnn)
