empty: false
