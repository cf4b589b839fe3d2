reference: reference.unstack
