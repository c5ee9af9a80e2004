"""The last two steps of a run: the gate, then all-or-nothing publishing."""

from winohunt.errors import WinohuntError
from winohunt.hashing import digest
from winohunt.lake import versions
from winohunt.lake.runs import RunRecord
from winohunt.lake.snapshots import blob_name
from winohunt.lake.table import Tables
from winohunt.lake.versions import VALIDATION, Latest, Provenance, Validation
from winohunt.pipeline.run import Run
from winohunt.terminal import note


def validate(run: Run) -> None:
    """Check the run's tables. A version that is already published has passed, so only its files are checked."""
    with run.step("validate"):
        version, _ = identify(run)
        if versions.is_published(run.lake, version):
            if damaged := versions.damaged_tables(run.lake, version):
                folder = run.lake.address(f"versions/{version}")
                raise WinohuntError(f"{', '.join(damaged)} changed in {folder}; delete that folder and run again")
            return
        from winohunt.pipeline.gate import check_tables

        validation = check_tables(run.graph, _published_tables(run), run.setup.settings)
        run.lake.write_model(f"{run.folder}/{VALIDATION}", validation)
        if failed := [check for check in validation.checks if not check.success]:
            shown = "; ".join(f"{check.table}: {check.check} ({check.detail})" for check in failed[:3])
            raise WinohuntError(f"{len(failed)} checks failed, among them {shown}. See {run.lake.address(run.folder)}")
        note(f"{'validate':<12} {len(validation.checks):>7,} checks passed")


def publish(run: Run) -> RunRecord:
    with run.step("publish"):
        lake, job = run.lake, run.job
        version, provenance = identify(run)
        if not versions.is_published(lake, version):
            verdict = f"{run.folder}/{VALIDATION}"
            if not lake.exists(verdict) or not lake.read_model(verdict, Validation).success:
                raise WinohuntError("the tables have not passed the gate")
            documents = {VALIDATION: lake.read_bytes(verdict)}
            versions.write_version(lake, version, provenance, _published_tables(run), documents)
        latest = Latest(version=version, as_of=job.snapshot.as_of)
        versions.advance_latest(lake, job.snapshot.collection, job.experiment, latest)
        record = run.record(outcome="published", version=version, path=lake.address(f"versions/{version}"))
        lake.delete(run.folder)
        return record


def identify(run: Run) -> tuple[str, Provenance]:
    """The id of the version that the run makes, and all that decides it."""
    job = run.job
    crawled = {
        table.name: blob_name(run.lake.read_bytes(f"{run.folder}/{table.name}.parquet"))
        for stage in run.stages.values()
        if stage.reads_network()
        for table in stage.writes
    }
    provenance = Provenance(
        task=run.graph.task,
        collection=job.snapshot.collection,
        experiment=job.experiment,
        settings=job.settings,
        inputs={"file": job.snapshot.sha256, **job.snapshot.tables, **job.given, **job.inputs, **crawled},
        models={role: model.identity for role, model in job.models.items()},
        stage_versions={name: stage.version for name, stage in run.stages.items()},
    )
    return digest(provenance.model_dump(mode="json")), provenance


def _published_tables(run: Run) -> Tables:
    return {table.name: run.table(table.name) for table in run.graph.tables if table.is_published}
