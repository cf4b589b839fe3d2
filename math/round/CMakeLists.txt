add_all_modules_sources(OPTYPE round ACLNNTYPE aclnn)
