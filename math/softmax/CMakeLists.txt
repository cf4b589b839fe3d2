add_all_modules_sources(OPTYPE softmax ACLNNTYPE aclnn)
