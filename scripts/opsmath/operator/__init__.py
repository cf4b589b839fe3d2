"""Finding an operator's folder, and its contract: the OpDef, and the keys of op.yaml that shape the package."""
