add_house_operator(mirror ACLNNTYPE aclnn DEPENDENCIES norm_common)
