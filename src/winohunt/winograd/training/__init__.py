"""Fitting the adapter, the PSL weights and the calibration on the training splits."""
