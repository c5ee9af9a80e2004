"""The README of a trained adapter's folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from winohunt.evaluation.metrics import figure_lines
from winohunt.evaluation.tables import MetricRow
from winohunt.models.hub import ModelRef
from winohunt.winograd.scoring.methods import method_for
from winohunt.winograd.settings import Settings
from winohunt.winograd.training.fitting import HEADLINES
from winohunt.winograd.training.split import Split

_CARD = """# A Winograd adapter for {name}

A LoRA adapter for winohunt's `{method}` scorer, trained with cross-entropy over the candidates' scores. Use it with
`winohunt run PROBLEMS --set lm.model={name} --set lm.adapter=FOLDER`, or with PEFT alone:
`PeftModel.from_pretrained({auto_class}.from_pretrained("{name}"), FOLDER)`.

## Training

| Setting | Value |
|---|---|
| Base revision | {revision} |
| Problems trained on | {train:,} |
| Problems held out for the PSL weights and calibration (`fit.json`) | {fit:,} |
| Problems dropped: like an evaluation problem, or with conflicting labels | {dropped:,} |
| Sources of knowledge in the fit | {sources} |
{recipe}

`trained-on.hashes` has a short hash of each text that it has seen, so that a run can warn of an overlap.

## On {choose:,} further problems of the training files

{figures}

## Limits and licence

It knows short English texts like those of its training files, and has the biases of those and of its base model,
gender stereotypes among them. Their licences apply. The default files are WinoGrande's (Sakaguchi et al.'s crowd
workers, CC BY 2.0) and DPR's (Rahman and Ng's students, no licence stated).
"""


def model_card(
    base: ModelRef, recipe: Mapping[str, object], split: Split, settings: Settings, figures: Sequence[MetricRow]
) -> str:
    method = method_for(base, settings.lm.method)
    return _CARD.format(
        method=method,
        auto_class="AutoModelForSequenceClassification" if method == "entail" else "AutoModelForMaskedLM",
        name=Path(base.location).name if base.is_local else base.location,
        revision=base.revision,
        train=len(split.train),
        fit=len(split.fit),
        choose=len(split.choose),
        dropped=split.dropped,
        sources=", ".join(settings.hunt.sources) or "none",
        recipe="\n".join(f"| {name.replace('_', ' ').capitalize()} | {value} |" for name, value in recipe.items()),
        figures="\n".join(figure_lines(figures, HEADLINES)),
    )
