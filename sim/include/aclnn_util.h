// The mark of an exported aclnn function.
#pragma once

#define ACLNN_API __attribute__((visibility("default")))
