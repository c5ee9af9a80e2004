"""The Great Expectations gate: a suite from each table's declaration, and the task's checks across tables."""

import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import great_expectations as gx
import great_expectations.expectations as expect
import pandas as pd
import pyarrow as pa
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.execution_engine import pandas_execution_engine
from pydantic import BaseModel

from winohunt.lake.table import Table, Tables
from winohunt.lake.versions import CheckResult, Validation
from winohunt.pipeline.task import Task

Suite = Mapping[str, expect.Expectation]


def check_tables(task: Task[Any], tables: Tables, settings: BaseModel) -> Validation:
    declared = task.published.values()
    results, frames = [], {}
    for table in declared:
        found = tables.get(table.name)
        results.append(_has_its_schema(table, found))
        if results[-1].success:
            frames[table.name] = _frame(found)
    if all(result.success for result in results):
        checker = _Checker()
        for table in declared:
            results += checker.run(table.name, frames[table.name], dict(_suite(table)))
            for target in table.references:
                description = f"each row refers to a row of {target.name}"
                results.append(checker.values(table.name, description, _dangling(frames, table, target), 0, 0))
        for check in task.checks:
            try:
                values = check.measure(frames, settings)
            except Exception as error:  # broken tables can make a measure raise anything, which fails its check
                results.append(
                    CheckResult(table=check.table.name, check=check.description, success=False, detail=str(error))
                )
            else:
                results.append(checker.values(check.table.name, check.description, values, check.low, check.high))
    return Validation(success=all(result.success for result in results), checks=results)


def _frame(table: pa.Table) -> pd.DataFrame:
    """Convert to pandas through categoricals, so that repeated strings, such as problem ids, share their memory."""
    with pd.option_context("mode.string_storage", "python"):  # pandas cannot join two empty Arrow string columns
        frame: pd.DataFrame = table.to_pandas(strings_to_categorical=True)
        return frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))


def _has_its_schema(table: Table[Any], found: pa.Table | None) -> CheckResult:
    success = found is not None and found.schema.equals(table.schema)
    detail = "" if success else "absent" if found is None else f"found {found.schema.to_string()}".replace("\n", ", ")
    return CheckResult(table=table.name, check="has its declared columns and types", success=success, detail=detail)


def _suite(table: Table[Any]) -> Iterator[tuple[str, expect.Expectation]]:
    # Row checks pass on an empty table, and range checks on NaN, so both cases get separate checks.
    if not table.may_be_empty:
        yield "is not empty", expect.ExpectTableRowCountToBeBetween(min_value=1)
    if len(table.key) == 1:
        yield f"{table.key[0]} is unique", expect.ExpectColumnValuesToBeUnique(column=table.key[0])
    else:
        yield f"{', '.join(table.key)} are unique", expect.ExpectCompoundColumnsToBeUnique(column_list=list(table.key))
    for column in table.columns:
        name, low, high = column.name, column.about.low, column.about.high
        if not column.is_nullable:
            yield f"{name} is never null or NaN", expect.ExpectColumnValuesToNotBeNull(column=name)
        if column.choices:
            in_set = expect.ExpectColumnValuesToBeInSet(column=name, value_set=list(column.choices))
            yield f"{name} is one of its declared values", in_set
        if low is not None or high is not None or pa.types.is_floating(column.type):
            largest = sys.float_info.max
            in_range = expect.ExpectColumnValuesToBeBetween(
                column=name, min_value=-largest if low is None else low, max_value=largest if high is None else high
            )
            yield f"{name} is finite and in its range", in_range


def _dangling(frames: Mapping[str, pd.DataFrame], table: Table[Any], target: Table[Any]) -> pd.Series:
    key = list(target.key)
    joined = frames[table.name][key].dropna().merge(frames[target.name][key].drop_duplicates(), "left", indicator=True)
    return joined["_merge"] == "left_only"


class _Checker:
    def __init__(self) -> None:
        os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
        # Otherwise each table is hashed, twice, for a fingerprint that nothing here reads.
        pandas_execution_engine.HASH_THRESHOLD = 0
        config = DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=ProgressBarsConfig(globally=False),
        )
        context = gx.get_context(project_config=config, mode="ephemeral")
        asset = context.data_sources.add_pandas("lake").add_dataframe_asset("table")
        self._batches = asset.add_batch_definition_whole_dataframe("whole")

    def run(self, table: str, frame: pd.DataFrame, suite: Suite) -> list[CheckResult]:
        for description, expectation in suite.items():
            expectation.meta = {"check": description}
        batch = self._batches.get_batch({"dataframe": frame})
        outcome = batch.validate(gx.ExpectationSuite(table, list(suite.values())))
        found = {each.expectation_config.meta["check"]: each for each in outcome.results if each.expectation_config}
        return [
            CheckResult(table=table, check=name, success=bool(found[name].success), detail=_detail(found[name]))
            for name in suite
        ]

    def values(self, table: str, description: str, values: pd.Series, low: float, high: float) -> CheckResult:
        frame = pd.DataFrame({"value": values.astype("float64").fillna(float("inf")).to_numpy()})
        in_range = expect.ExpectColumnValuesToBeBetween(column="value", min_value=low, max_value=high)
        return self.run(table, frame, {description: in_range})[0]


def _detail(outcome: Any) -> str:
    if outcome.success:
        return ""
    if "unexpected_count" in outcome.result:
        return f"{outcome.result['unexpected_count']} of {outcome.result['element_count']} fail"
    if "observed_value" in outcome.result:
        return f"found {outcome.result['observed_value']}"
    return "the check could not be computed"
