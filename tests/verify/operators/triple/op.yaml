inplace: true
reference: reference.triple
