"""`--profile`: where an operator's time goes."""
