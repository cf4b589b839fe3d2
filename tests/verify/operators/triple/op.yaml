inplace: true
reference: reference.triple
attributes: {fault: 0}
