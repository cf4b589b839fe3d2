add_all_modules_sources(OPTYPE row_facts ACLNNTYPE aclnn)
