"""Fits the package's rule weights, and the balance and calibration of each model that has no adapter."""

import argparse
import json

from public_sets import BERT, PublicSets, settings

from winohunt.winograd.set_up import UNTUNED_FITS
from winohunt.winograd.training.fitting import fit_psl

MODELS = BERT, "lm.model=distilbert/distilroberta-base"


def main() -> None:
    sets = PublicSets(argparse.ArgumentParser(description=__doc__))
    split, fits = sets.split(), {}
    for model in MODELS:
        chosen = settings(sets.with_corpora(), model, "lm.adapter=none")
        fit = fit_psl(split, chosen, sets.lake)
        fits[f"{chosen.lm.model} masked"] = fit.model_dump(include={"w_knowledge", "temperature"})
    # Any other model is taken at its word, so that the knowledge overturns only its doubtful answers.
    fits["other"] = {"w_knowledge": min(each["w_knowledge"] for each in fits.values()), "temperature": 1.0}
    UNTUNED_FITS.write_text(json.dumps(fits, indent=2) + "\n")
    weights = fit.model_dump(exclude_defaults=True, exclude={"w_knowledge", "temperature"})
    print(f"Wrote {UNTUNED_FITS}. The weights for winograd/psl/rules.py are {json.dumps(weights, indent=2)}")


if __name__ == "__main__":
    main()
