reference: reference.row_facts
ranges: {x: [-2000, 2000]}
ranks: [2]
empty: false
attributes: {way: [0]}
