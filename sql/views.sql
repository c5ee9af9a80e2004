-- The lake's versions and runs. In DuckDB 2.0 or later, read this file, then tables.sql, then any analysis.
-- Three variables may be set before it: `lake` (./lake), `version` (the newest) and `against` (the one before that).
SET VARIABLE lake = coalesce(getvariable('lake'), 'lake');

-- A row for each run, with its stages' counts and times as JSON.
CREATE OR REPLACE TEMP TABLE runs AS
SELECT unnest(from_json(content, '{
    "run_id": "VARCHAR", "task": "VARCHAR", "collection": "VARCHAR", "experiment": "VARCHAR",
    "as_of": "TIMESTAMPTZ", "started_at": "TIMESTAMPTZ", "finished_at": "TIMESTAMPTZ", "outcome": "VARCHAR",
    "version": "VARCHAR", "failed_stage": "VARCHAR", "error": "VARCHAR", "stages": "JSON"
}'))
FROM read_text(getvariable('lake') || '/runs/*.json')
WHERE json_valid(content);

-- A row for each published version. `age` is 0 for the one that was run last.
CREATE OR REPLACE TEMP TABLE versions AS
WITH manifests AS (
    SELECT
        content ->> 'version' AS version,
        content ->> 'task' AS task,
        content ->> 'collection' AS collection,
        content ->> 'experiment' AS experiment,
        (content ->> '$.tables.predictions.rows')::BIGINT AS problems,
        content -> 'settings' AS settings,
        content -> 'models' AS models
    FROM read_text(getvariable('lake') || '/versions/*/manifest.json')
    WHERE json_valid(content)
), times AS (
    SELECT version, min(as_of) AS as_of, min(finished_at) AS published_at, max(finished_at) AS last_run_at
    FROM runs
    WHERE outcome = 'published'
    GROUP BY version
)
SELECT
    version, task, collection, experiment, problems, as_of, published_at, last_run_at,
    row_number() OVER (ORDER BY last_run_at DESC NULLS LAST, version DESC) - 1 AS age,
    settings, models
FROM manifests LEFT JOIN times USING (version)
ORDER BY age;

SET VARIABLE version = coalesce(getvariable('version'), (SELECT arg_min(version, age) FROM versions));
SET VARIABLE against = coalesce(getvariable('against'), (
    SELECT arg_min(other.version, other.age)
    FROM versions AS chosen JOIN versions AS other USING (task, collection)
    WHERE chosen.version = getvariable('version') AND other.age > chosen.age
));

-- The files of one table, in one version or in `*`. Where there is none, DuckDB gives just a column named `empty`.
CREATE OR REPLACE MACRO table_files(folder, name) AS TABLE
FROM read_parquet(
    getvariable('lake') || '/versions/' || folder || '/' || name || '.parquet',
    union_by_name = true, allow_empty = true, hive_partitioning = false
);

-- The ends of a share's 95% Wilson interval: `side` is -1 for the low one and 1 for the high one.
CREATE OR REPLACE MACRO wilson(count, total, side) AS
CASE WHEN total > 0 THEN least(1, greatest(0,
    (count + 1.959963984540054 ^ 2 / 2
        + side * 1.959963984540054 * sqrt(count * (total - count) / total + 1.959963984540054 ^ 2 / 4))
    / (total + 1.959963984540054 ^ 2)
)) END;

-- A problem as one text: its own, or else its statements.
CREATE OR REPLACE MACRO problem_text(text, candidates) AS coalesce(nullif(text, ''), array_to_string(candidates, ' | '));
