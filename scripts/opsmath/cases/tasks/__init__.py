"""The task folders of cann-bench: proto.yaml, cases.csv and golden.py."""
