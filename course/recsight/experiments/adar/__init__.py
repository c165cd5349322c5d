"""The ADAR paper, measured again. `tables` needs only results; `plan` needs torch."""
