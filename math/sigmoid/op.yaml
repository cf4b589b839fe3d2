inplace: true
promote: true
reference: reference.sigmoid
