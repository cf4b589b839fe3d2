#error without an OpDef, nothing calls this
